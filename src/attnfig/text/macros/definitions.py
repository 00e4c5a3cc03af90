"""Finds the definitions in a .tex file. Nothing in it is run, and all else in it is passed over."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from attnfig.errors import Mark, Problem, Source
from attnfig.text.macros.tokens import Definition, defined_tokens, tokens_of
from attnfig.text.maths.parser import is_command

Tokens = tuple[str, ...]

_NEW = re.compile(r"\\(?:(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand)")
_DOCUMENT = re.compile(r"\\(?:New|Renew|Provide|Declare)(?:Expandable)?DocumentCommand")
_DEF = (r"\def", r"\gdef", r"\edef", r"\xdef")
_LET = (r"\let", r"\LetLtxMacro", r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy")
_UNREADABLE = (
    r"\mathchardef", r"\chardef", r"\newcommandx", r"\DeclareMathSymbol", r"\DeclareMathAccent",
    r"\DeclareMathDelimiter", r"\DeclareSymbolFontAlphabet", r"\DeclarePairedDelimiterXPP",
)  # fmt: skip
# By a pattern for the font's family, the nearest alphabet that labels have.
_ALPHABETS = {
    r"\\sfdefault|.mss|phv": r"\mathsf",
    r"\\ttdefault|.mtt|pcr": r"\mathtt",
    r"\\(rm|family)default|.mr|ptm": r"\mathrm",
    r"pzc|.msy|eus|.*cal.*": r"\mathcal",
    r"rsfs.*": r"\mathscr",
    r"euf|.*frak.*": r"\mathfrak",
    r"msb|bbm|bbold|dsrom|.*-ds": r"\mathbb",
}


def read_definitions(source: Source, known: dict[str, Definition], include: Callable[[str], None]) -> None:
    """Adds to `known`. `include` is called with the name in each `\\input`."""
    _Reader(source, known, include).read()


class _Reader:
    def __init__(self, source: Source, known: dict[str, Definition], include: Callable[[str], None]) -> None:
        self.source, self.known, self.include = source, known, include
        pairs = list(defined_tokens("\n".join(source.lines), has_comments=True))
        self.offsets, self.tokens = [offset for offset, _ in pairs], [text for _, text in pairs]
        self.line_starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
        self.position = self.start = 0
        self.closers: dict[int, int] = {}
        opened = []
        for position, text in enumerate(self.tokens):
            if text == "{":
                opened.append(position)
            elif text == "}" and opened:
                self.closers[opened.pop()] = position

    def read(self) -> None:
        while (command := self.peek()) not in ("", r"\endinput"):
            self.start = self.position
            # What a group defines is local to it, as in an environment's code.
            self.position = self.closers.get(self.position, self.position) + 1
            if command == r"\AtBeginDocument":
                self.accept("{")
            elif command == r"\@ifundefined":
                if "\\" + "".join(self.argument()) in self.known:
                    self.argument()
                self.accept("{")
            elif command == r"\iffalse":
                self.skip_branch()
            elif command == r"\input" and self.peek() == "{":
                self.include("".join(self.argument()).strip())
            elif command[0] == "\\":
                self.definition(command)

    def definition(self, command: str) -> None:
        if not (read := self.reader_for(command)):
            return
        starred = self.accept("*")
        name = "".join(self.argument()).strip()
        if not re.fullmatch(r"\\(?:[A-Za-z@]+|.)", name) or name in (r"\csname", r"\expandafter"):
            return
        made = read(Definition(name, self.mark()), command + "*" * starred)
        exists = name in self.known or is_command(name)
        if made is None:
            self.known.pop(name, None)
        elif not (exists and (command.lower().startswith(r"\provide") or command in _UNREADABLE)):
            self.known[name] = made

    def reader_for(self, command: str) -> Callable[[Definition, str], Definition | None] | None:
        if _NEW.fullmatch(command):
            return self.new_command
        if _DOCUMENT.fullmatch(command):
            return self.document_command
        if command in _UNREADABLE:
            return lambda new, _: new._replace(fault=f"{command} is not understood")
        return {
            **dict.fromkeys(_DEF, self.plain_def),
            **dict.fromkeys(_LET, self.let),
            **dict.fromkeys((r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"), self.delimiters),
            r"\DeclareMathOperator": self.operator,
            r"\DeclareMathAlphabet": self.alphabet,
        }.get(command)

    def new_command(self, new: Definition, _: str) -> Definition:
        new = self.counted(new)
        return new._replace(default=self.optional() if new.n_arguments else None, body=self.argument())

    def counted(self, new: Definition) -> Definition:
        count = "".join(self.optional() or "0").strip()
        if not re.fullmatch("[0-9]", count):
            return new._replace(fault="its number of arguments is not a digit")
        return new._replace(n_arguments=int(count))

    def document_command(self, new: Definition, _: str) -> Definition:
        kinds, body = "".join(self.argument()), self.argument()
        found = re.fullmatch(r"\s*(?:O\{([^{}]*)\})?([\sm+]*)", kinds)
        if not found:
            return new._replace(fault="only m, and a first O, are understood among its arguments")
        default = None if found[1] is None else tokens_of(found[1])
        count = found[2].count("m") + (default is not None)
        return new._replace(body=body, n_arguments=count, default=default)

    def plain_def(self, new: Definition, _: str) -> Definition:
        slots = []
        while self.peek() not in ("{", ""):
            slots.append(self.take())
        if slots != [f"#{n + 1}" for n in range(len(slots))]:
            new = new._replace(fault="its arguments are delimited; only #1#2… is understood")
        return new._replace(n_arguments=len(slots), body=self.argument())

    def let(self, new: Definition, _: str) -> Definition | None:
        self.accept("=")
        other = "".join(self.argument())
        if other in (r"\relax", r"\undefined", r"\@undefined"):
            return None
        if other in self.known:
            return self.known[other]._replace(name=new.name, mark=new.mark)
        return new._replace(body=tokens_of(other), is_alias=True)

    def operator(self, new: Definition, command: str) -> Definition:
        star = ("*",) * command.endswith("*")
        return new._replace(body=(r"\operatorname", *star, "{", *self.argument(), "}"))

    def delimiters(self, new: Definition, command: str) -> Definition:
        has_body = command.endswith("X")
        new = self.counted(new) if has_body else new._replace(n_arguments=1)
        fence = self.argument(), self.argument()
        return new._replace(fence=fence, body=self.argument() if has_body else ("#1",))

    def alphabet(self, new: Definition, _: str) -> Definition | None:
        _, family, series, shape = ("".join(self.argument()).strip() for _ in range(4))
        if is_command(new.name):
            return None
        nearest = next((name for pattern, name in _ALPHABETS.items() if re.fullmatch(pattern, family)), None)
        if nearest is None:
            return new._replace(fault=f"labels have no alphabet like the font {family}")
        if nearest == r"\mathrm" and shape in ("it", "sl", r"\itdefault"):
            nearest = r"\mathit"
        body = f"{nearest}{{#1}}"
        is_bold = series in ("b", "bx", r"\bfdefault")
        return new._replace(n_arguments=1, body=tokens_of(rf"\bm{{{body}}}" if is_bold else body))

    def skip_branch(self) -> None:
        depth = 0
        while (text := self.take()) and (depth or text not in (r"\else", r"\fi")):
            depth += text.startswith(r"\if") and text != r"\iff" and self.peek() != "{"
            depth -= text == r"\fi"

    def mark(self) -> Mark:
        line = bisect_right(self.line_starts, offset := self.offsets[self.start])
        return Mark(self.source, line, offset - self.line_starts[line - 1] + 1)

    def peek(self) -> str:
        """The next token but for spaces, or "" at the end."""
        while self.tokens[self.position : self.position + 1] == [" "]:
            self.position += 1
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def take(self) -> str:
        text = self.peek()
        self.position += 1
        return text

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self) -> Tokens:
        if self.peek() != "{":
            return (text,) if (text := self.take()) else ()
        if self.position not in self.closers:
            hint = r"close it; a % hides the rest of its line, unless it is written \%"
            raise Problem("a { in this definition is never closed", self.mark(), hint)
        first, self.position = self.position + 1, self.closers[self.position] + 1
        return tuple(self.tokens[first : self.position - 1])

    def optional(self) -> Tokens | None:
        if not self.accept("["):
            return None
        first = self.position
        while self.peek() not in ("]", ""):
            self.position = self.closers.get(self.position, self.position) + 1
        self.position += 1
        return tuple(self.tokens[first : self.position - 1])
