"""Plays the frames of a scene with CSS, which also runs in an `<img>`."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.backends.dialect import number


class Timing(NamedTuple):
    n_frames: int = 0
    """Those that are played."""
    seconds: float = 1
    """For each."""


class Animation:
    """Where nothing plays, in an editor or for a reader who asks for less motion, `still` is shown."""

    def __init__(self, timing: Timing, still: int, prefix: str) -> None:
        self._timing, self._still, self._prefix = timing, still, prefix
        self._names: dict[frozenset[int], str] = {}

    def attributes(self, frames: frozenset[int]) -> dict[str, str]:
        """Of a group that only these frames show."""
        name = self._names.setdefault(frames, f"{self._prefix}-a{len(self._names)}")
        return {"class": name} if self._still in frames else {"class": name, "visibility": "hidden"}

    def css(self) -> list[str]:
        if not self._names:
            return []
        duration = number(self._timing.n_frames * self._timing.seconds, 3)
        return [
            *(f"@keyframes {name}{{{self._steps(frames)}}}" for frames, name in self._names.items()),
            "@media screen and (prefers-reduced-motion:no-preference){",
            *(f".{name}{{animation:{name} {duration}s step-end infinite}}" for name in self._names.values()),
            "}",
        ]

    def _steps(self, frames: frozenset[int]) -> str:
        count = self._timing.n_frames
        return "".join(
            f"{number(100 * (n - 1) / count, 4)}%{{visibility:{'visible' if n in frames else 'hidden'}}}"
            for n in range(1, count + 1)
            if n == 1 or (n in frames) != (n - 1 in frames)
        )
