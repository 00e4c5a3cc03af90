"""Attention figures from short YAML specs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attnfig.version import __version__

if TYPE_CHECKING:
    from attnfig.api import Error, Figure, figure

__all__ = ["Error", "Figure", "__version__", "figure"]


def __getattr__(name: str) -> object:
    """The interface loads on first use, so that the command line does not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module 'attnfig' has no attribute {name!r}")
    from attnfig import api

    return getattr(api, name)
