"""Statements, and the scopes and overlays round them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attnfig.scene.overlays import runs


class Statement:
    """A template macro and its arguments, all formatted already."""

    def __init__(self, macro: str, **values: object) -> None:
        self.macro, self.values = macro, values
        self.indent = 0


class Blocks:
    """Collects statements. An overlay is always the innermost block, so all frames have the same scopes."""

    def __init__(self, all_frames: frozenset[int]) -> None:
        self._statements: list[Statement] = []
        self._scopes: list[str] = []
        self._frames = self._all_frames = all_frames

    def add(
        self,
        statements: Iterable[Statement],
        frames: frozenset[int] | None,
        scopes: Sequence[str] = (),
        defines_origin: bool = False,
    ) -> None:
        """`frames` is None for a comment. With `defines_origin`, they name the last scope's node."""
        frames = frames or self._all_frames
        if frames != self._frames or scopes != self._scopes:
            self._show_in(self._all_frames)
            while self._scopes != list(scopes[: len(self._scopes)]):
                self._scopes.pop()
                self._write(Statement("end_scope"))
            for name in scopes[len(self._scopes) :]:
                self._write(
                    Statement("scope", origin=None if defines_origin and name == scopes[-1] else name)
                )
                self._scopes.append(name)
            self._show_in(frames)
        for statement in statements:
            self._write(statement)
        if defines_origin:
            self._write(Statement("origin", name=scopes[-1]))

    def finished(self) -> list[Statement]:
        self.add((), None, [])
        return self._statements

    def _show_in(self, frames: frozenset[int]) -> None:
        was_partial, self._frames = self._frames != self._all_frames, self._all_frames
        if was_partial:
            self._write(Statement("end_overlay"))
        if frames != self._all_frames:
            self._write(Statement("overlay", runs=runs(frames)))
        self._frames = frames

    def _write(self, statement: Statement) -> None:
        statement.indent = 2 * (len(self._scopes) + (self._frames != self._all_frames))
        self._statements.append(statement)
