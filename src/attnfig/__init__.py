"""Attention figures from short YAML specs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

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


def setup(app: Any) -> Any:
    """Sphinx calls this for `extensions = ["attnfig"]`."""
    from attnfig.embed import sphinx

    return sphinx.setup(app)


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for `%load_ext attnfig`."""
    from attnfig.embed import ipython

    shell.register_magic_function(ipython.attnfig, "cell")
