"""A paper's LaTeX macros. They rewrite a label's source, which is then parsed like any other."""

from __future__ import annotations

from collections.abc import Mapping

from attnfig.errors import Mark, Problem
from attnfig.text.label import MAX_LENGTH
from attnfig.text.macros.expansion import expanded
from attnfig.text.macros.setting import formula_source, label_source
from attnfig.text.macros.tokens import Definition, MacroError, typed_tokens
from attnfig.text.maths.parser import is_command
from attnfig.text.maths.scanner import suggest


class Macros:
    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        self.definitions = definitions
        self._is_maths: dict[Mark, bool] = {}
        """The places in the spec that macros were applied to, and whether each is maths with no dollars."""

    def apply(self, source: str, mark: Mark | None, is_maths: bool = False) -> str:
        tokens = typed_tokens(source)
        if not any(token.text in self.definitions for token in tokens):
            return source
        if mark:
            self._is_maths[mark] = is_maths
        try:
            result = (formula_source if is_maths else label_source)(expanded(tokens, self.definitions))
        except MacroError as error:
            raise Problem(error.message, mark, self.suggest(error.command) or error.hint) from None
        if len(result) > MAX_LENGTH:
            names = dict.fromkeys(
                self.definitions[t.text].named() for t in tokens if t.text in self.definitions
            )
            message = f"its macros give this label {len(result):,} characters; the limit is {MAX_LENGTH:,}"
            raise Problem(message, mark, f"it uses {', '.join(names)}")
        return result

    def apply_again(self, text: str, mark: Mark | None) -> str:
        """Any text of the spec: a label loses its macros, and all else stays as it is."""
        if mark not in self._is_maths:
            return text
        assert mark
        is_maths = self._is_maths[mark]
        return self.apply(text.strip("$ ") if is_maths else text, mark, is_maths)

    def suggest(self, command: str) -> str | None:
        """A hint at the macro that an unknown command may stand for."""
        is_known = command in self.definitions or is_command(command)
        return None if is_known else suggest(command, self.definitions)
