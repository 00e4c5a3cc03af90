"""The ways in which YAML misreads what people type, each with its fix."""

from __future__ import annotations

import re
from typing import NamedTuple

import yaml

from attnfig.errors import Diagnostic, Mark, Problem, Source, name_character
from attnfig.spec.nodes import Scalar, Sequence, as_typed, in_quotes, mark_of

MAX_DEPTH = 40

_LONGEST_REJOINED = 2000
_HEX_COLOR = r"#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3})\b"
_DOUBLE_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_ESCAPED = "[\x00-\x1f\x7f-\xa0\u2028\u2029]"
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u2060\u3000\ufeff"
_PASTED = rf"""(?:^[ -]*(?:\w[\w-]*: *)?|[,'"\]}}])[{_ODD_SPACES}]|^[ -]*\w[\w-]*：|^ *[–—•](?= )"""
_WORDS = r"[^][{},:$#]{0,200}"
_WITH_FORMULA = rf"""[\[{{,:] {{0,20}}(?![ '"])({_WORDS}(?:\$[^$]{{1,200}}\${_WORDS})+)"""
_CURLY = "‘’“”„"
_COMMENT = re.compile(r"\s*#")
_COLON = re.compile(r"\s*:")
_COMMA_NUMBERS = re.compile(r"\[ *-?\d+(?:,\d+)?(?:(?:, +|; *)-?\d+(?:,\d+)?)+ *\]")


class Repair(NamedTuple):
    """A line to read in place of a faulty one, so that the rest of the file is still checked."""

    line: int
    text: str


def too_deep(mark: Mark | None) -> Problem:
    return Problem(f"the nesting is over the limit of {MAX_DEPTH} levels", mark)


def swallowed_by_comment(text: str, end: Mark) -> Diagnostic | None:
    """A `#` after an unquoted value that was hardly meant to start a comment."""
    line = end.source.line(end.line)
    if not _COMMENT.match(line, end.column - 1):
        return None
    rest = line[end.column - 1 :]
    mark = end._replace(column=end.column + rest.index("#"))
    if not text and (color := re.match(rf"\s+({_HEX_COLOR})", rest)):
        return _unquoted_color(color[1], mark).diagnostic
    if re.match(r" #\d" if text else r" #\w", rest):
        hint = f"put it in quotes: {in_quotes((text + rest).strip())}"
        return Diagnostic("# starts a comment, so the rest of the line is left out", mark, hint, "warning")
    return None


def without_odd_spaces(text: str, mark: Mark, in_brackets: bool) -> tuple[str, Mark]:
    """An unquoted value without the spaces of a web page at its ends, which YAML takes for letters."""
    if text.isascii() or not (bare := text.strip(_ODD_SPACES + " ")):
        return text, mark
    n_leading = text.index(bare)
    is_indented = n_leading and not mark.source.line(mark.line)[: mark.column - 1].strip(" -")
    # Behind such a space, a quote or a bracket has lost its meaning.
    if (is_indented and not in_brackets) or (n_leading and bare[0] in "'\"[{#&*|>"):
        raise _odd_character(text[0], mark)
    inside = rf"[{_ODD_SPACES}](?=#\s)" + rf"|(?<=\w:)[{_ODD_SPACES}]" * in_brackets
    if found := re.search(inside, text):
        raise _odd_character(found[0], mark._replace(column=mark.column + found.start()))
    return bare, mark._replace(column=mark.column + n_leading)


def refuse_dash(key: Scalar) -> None:
    """A word processor turns the hyphen of a list into a dash or a bullet, which then begins a key."""
    if key.mark and not key.quoted and key.startswith(("– ", "— ", "• ")):
        raise _odd_character(key[0], key.mark)


def curly_quotes(text: str, mark: Mark) -> Diagnostic | None:
    """An unquoted value that a word processor's quotes stand around."""
    if len(text) < 3 or text[0] not in _CURLY or text[-1] not in _CURLY:
        return None
    # Several quoted words are meant as they are typed.
    if text[-1] in text[1:-1] and text[0] in text[1:-1]:
        return None
    hint = f"write {in_quotes(text[1:-1])}, or {in_quotes(text)} to keep them"
    return Diagnostic(
        "curly quotes are no quotes in YAML, so they are part of the text", mark, hint, "warning"
    )


def other_commas(items: Sequence) -> Diagnostic | None:
    """A list in brackets with decimal commas, as in [0,5, 0,25], or with only full-width ones."""
    if len(items) == 1 and isinstance(only := items[0], Scalar) and not only.quoted and "，" in only[1:-1]:
        hint = "part the items with a plain comma, or put the one item in quotes"
        return Diagnostic("a full-width comma does not part a list", items.mark, hint, "warning")
    typed = as_typed(items) or ""
    if not (_COMMA_NUMBERS.fullmatch(typed) and (pairs := re.findall(r"\d+,\d+", typed))):
        return None
    return Diagnostic(
        f"YAML reads {pairs[0]} as two numbers",
        items.mark,
        f"write a decimal point, as in {pairs[0].replace(',', '.')}, or a space after every comma",
        "error" if len(pairs) > 1 else "warning",
    )


def escape_in_maths(text: str, start: Mark, end: Mark) -> Diagnostic | None:
    """A double-quoted label in which YAML took a LaTeX command for an escape."""
    pieces = re.split(r"(?<!\\)\$", text)
    control = re.search(_ESCAPED, "".join(pieces[1:-1:2]))
    if control is None or "\\" not in "".join(start.source.lines[start.line - 1 : end.line]):
        return None
    message = f"in double quotes YAML reads a backslash as an escape, here {name_character(control[0])}"
    return Diagnostic(message, start, _single_quotes_hint(start))


def continues_label(value: object, key: Scalar) -> bool:
    """Whether a key with no colon is the rest of the unquoted label before it."""
    if not (isinstance(value, Scalar) and key.mark) or value.quoted or len(value) > _LONGEST_REJOINED:
        return False
    return not _COLON.match(key.mark.source.line(key.mark.line), key.mark.column - 1 + len(key))


def rejoined(value: Scalar, rest: Scalar) -> Scalar:
    mark = mark_of(rest)
    spaced = mark is not None and mark.source.line(mark.line)[mark.column - 2 : mark.column - 1] != ","
    return Scalar.at(f"{value},{' ' * spaced}{rest}", value.mark)


def explain(error: yaml.YAMLError, source: Source, lines: list[str]) -> tuple[Problem, Repair | None]:
    """A syntax error in the words of its likely cause."""
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return _unprintable(source), None
    mark = Mark(source, min(error.problem_mark.line + 1, len(lines)), error.problem_mark.column + 1)
    context = error.context or ""
    opened = (
        Mark(source, error.context_mark.line + 1, error.context_mark.column + 1)
        if error.context_mark
        else mark
    )
    line = lines[mark.line - 1]
    if "escape" in (error.problem or "") or "hex" in (error.problem or ""):
        problem = Problem(
            "in double quotes YAML reads a backslash as an escape", opened, _single_quotes_hint(opened)
        )
        column = mark.column - 1
        slash = line.rfind("\\", 0, column + 1)
        if slash < 0:
            return problem, None
        # A quote that is never closed matches too, or the search would start again at each one inside it.
        quoted = re.compile(_DOUBLE_QUOTED + "?")
        masked = quoted.sub(lambda m: _blanked(m) if m.start() < slash < m.end() else m[0], line)
        return problem, Repair(mark.line, masked) if masked != line else None
    if "depth" in (error.problem or ""):
        return too_deep(mark), None
    if "flow" in context:
        for number in range(1, mark.line + 1):
            text = lines[number - 1]
            if color := re.match(rf"[^#{{,]*[{{,][^#]*: +({_HEX_COLOR})", text):
                problem = _unquoted_color(color[1], Mark(source, number, color.start(1) + 1))
                return problem, Repair(number, f"{text[: color.start(1)]}'{color[1]}'{text[color.end(1) :]}")
    if pasted := _pasted(source, lines):
        return pasted, None
    if "\t" in re.split(r"[^\s-]", line)[0]:
        return Problem("YAML does not allow a tab in indentation", mark, "indent with spaces"), None
    if "quoted scalar" in context:
        return Problem(
            "this quote is never closed", opened, "close it; in single quotes, '' is a quote"
        ), None
    if "simple key" in context:
        return Problem("this line is not KEY: VALUE", opened, "put a colon and a space after the key"), None
    if "flow" in context:
        if unquoted := _unquoted_formula(line, mark):
            return unquoted
        hint = "close the bracket, and put a label that holds any of , : [ ] { } # in single quotes"
        return Problem("cannot read what stands in these brackets", opened, hint), None
    value = re.match(r"([\s-]*\w[\w-]*: +)(\S.*)", line.rstrip())
    if value and mark.column > value.start(2) and value[2][0] not in "'\"":
        curly = curly_quotes(value[2], mark)
        fixed = value[1] + in_quotes(value[2][1:-1] if curly else value[2])
        message = "curly quotes are no quotes in YAML" if curly else "YAML cannot read this value"
        problem = Problem(message, mark, f"if it is a label, quote it: {fixed.strip()}")
        if mark.column > value.start(2) + 1 or not value[2][0].isalnum():
            return problem, Repair(mark.line, fixed)
    hint = "check the indentation and the quotes, and that each colon has a space after it"
    return Problem(f"this is not valid YAML: {error.problem}", mark, hint), None


def _unquoted_formula(line: str, mark: Mark) -> tuple[Problem, Repair] | None:
    """A label in brackets, in whose maths YAML has met a brace or a bracket."""
    for found in re.finditer(_WITH_FORMULA, line):
        start, end = found.span(1)
        if start < mark.column <= end and line[mark.column - 1] in "[]{}":
            label = in_quotes(found[1].rstrip())
            message = "YAML takes the braces or brackets of this label for its own"
            problem = Problem(message, mark._replace(column=start + 1), f"put it in quotes: {label}")
            return problem, Repair(mark.line, line[:start] + label + line[end:])
    return None


def _pasted(source: Source, lines: list[str]) -> Problem | None:
    """What comes along when a spec is copied from a web page."""
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(("```", "~~~")):
            return Problem("this is a Markdown fence, not YAML", Mark(source, number, 1), "delete the line")
        if found := re.search(_PASTED, line):
            return _odd_character(found[0][-1], Mark(source, number, found.end()))
    return None


def _odd_character(char: str, mark: Mark) -> Problem:
    if char == "\xa0":
        return Problem(
            "this is a no-break space", mark, "type a plain space, here and wherever else it was pasted"
        )
    plain = "space, or nothing," if char in _ODD_SPACES else "colon and a space" if char == "：" else "hyphen"
    return Problem(f"YAML takes {name_character(char)} for a letter", mark, f"type a plain {plain} instead")


def _blanked(quoted: re.Match[str]) -> str:
    return '"' + "x" * len(quoted[1]) + quoted[0][1 + len(quoted[1]) :]


def _unquoted_color(color: str, mark: Mark) -> Problem:
    return Problem("# starts a comment, so this color is left out", mark, f"put it in quotes: '{color}'")


def _single_quotes_hint(start: Mark) -> str:
    typed = re.match(_DOUBLE_QUOTED, start.source.line(start.line)[start.column - 1 :])
    return "use single quotes" + (f": {in_quotes(typed[1])}" if typed else "")


def _unprintable(source: Source) -> Problem:
    for number, line in enumerate(source.lines, 1):
        if found := re.search(_UNPRINTABLE, line):
            mark = Mark(source, number, found.start() + 1)
            return Problem(
                f"the file holds the control character {name_character(found[0])}", mark, "delete it"
            )
    return Problem("the file is not YAML text")
