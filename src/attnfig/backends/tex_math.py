"""Writes a formula as LaTeX that sets the same in any paper, whatever its class and its babel language."""

from collections.abc import Callable

from attnfig.text.maths import Formula, commands
from attnfig.text.maths.tree import (
    Command,
    Fenced,
    Group,
    Letters,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Space,
    Style,
    Symbol,
    Table,
    Words,
)

SETUP = r"\scriptspace=0.56pt \nulldelimiterspace=1pt"
"""Assignments for the inside of the picture, which give TeX the paddings that Typst cannot change."""

_SPACES = {
    Space(3): r"\,",
    Space(4): r"\:",
    Space(5): r"\;",
    Space(-3): r"\!",
    Space(18, True): r"\quad",
    Space(36, True): r"\qquad",
}
_PACKAGES = {
    **dict.fromkeys(("dfrac", "tfrac", "binom", "dbinom", "tbinom", "overset", "underset"), "amsmath"),
    **dict.fromkeys(("boxed", "dddot", "ddddot", "operatorname", "overleftrightarrow"), "amsmath"),
    **dict.fromkeys(("underrightarrow", "underleftarrow", "underleftrightarrow"), "amsmath"),
    **dict.fromkeys(commands.ARROWS, "mathtools"),
    **dict.fromkeys(("xrightarrow", "xleftarrow"), "amsmath"),
}
_ALPHABET_PACKAGES = {"bb": "amssymb", "frak": "amssymb", "scr": "mathrsfs"}

# Spanish babel puts accents on these (máx, lím), and LaTeX itself lacks the last four.
_SPELLED_OUT = ("max", "min", "inf", "lim", "lim inf", "lim sup", "arg max", "arg min", "inj lim", "proj lim")


def render(formula: Formula, escape: Callable[[str], str], packages: set[str]) -> str:
    """The LaTeX between the dollar signs. The packages that it needs are added to `packages`."""
    return _Writer(escape, packages).row(formula.body, 1) or "{}"


def _ends_in_command(text: str) -> bool:
    stem = text.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
    return stem != text and stem.endswith("\\")


def _smaller(level: int) -> int:
    return 2 if level < 2 else 3


class _Writer:
    """`level` is TeX's style: display (0), text (1), script (2) or scriptscript (3)."""

    def __init__(self, escape: Callable[[str], str], packages: set[str]) -> None:
        self.escape = escape
        self.packages = packages

    def row(self, row: Row, level: int) -> str:
        out = ""
        spaced = after_script = False
        for index, node in enumerate(row):
            if isinstance(node, Style):
                level = node.level
            text = self.node(node, level)
            atom = node.atom if isinstance(node, Symbol) and level < 2 else "ord"
            following = row[index + 1] if index + 1 < len(row) else None
            if text == "." and following and self.starts_with_digit(following):
                text = "{.}"  # Spanish babel would print a comma.
            infix = atom == "rel" or (atom == "bin" and not spaced and bool(out and following))
            infix = infix and out[-1:] not in "(["
            if out and (spaced or infix or (text[:1].isalnum() and (_ends_in_command(out) or after_script))):
                out += " "
            out += text
            spaced = infix or atom == "punct"
            after_script = isinstance(node, Scripts)
        return out

    @staticmethod
    def starts_with_digit(node: Node) -> bool:
        base = node.base if isinstance(node, Scripts) else node
        return isinstance(base, Symbol) and base.char.isdigit()

    def node(self, node: Node, level: int) -> str:
        match node:
            case Symbol():
                return self.symbol(node, level)
            case Letters():
                return self.letters(node)
            case Name():
                return self.name(node)
            case Space():
                if node in _SPACES:
                    return _SPACES[node]
                return rf"\hspace{{{node.mu / 18:.3g}em}}" if node.fixed else rf"\mkern{node.mu:g}mu"
            case Style():
                return "\\" + commands.STYLES[node.level]
            case Words():
                return self.words(node)
            case Group():
                return "{" + self.row(node.body, level) + "}"
            case Scripts():
                return self.scripts(node, level)
            case Command():
                return self.command(node, level)
            case Sized():
                return self.sized(node)
            case Fenced():
                return self.fenced(node, level)
            case Table():
                return self.table(node)

    def symbol(self, symbol: Symbol, level: int) -> str:
        if symbol.package:
            self.packages.add(symbol.package)
        if symbol.char == "%":
            return r"{\char37}"  # Spanish babel puts a space before \%.
        return symbol.tex

    def letters(self, node: Letters) -> str:
        body = self.row(node.symbols, 1)
        if node.alphabet == "rm":
            return rf"\mathbf{{{body}}}" if node.bold else rf"\mathrm{{{body}}}"
        if not node.alphabet:
            self.packages.add("bm")
            return rf"\bm{{{body}}}"
        if node.alphabet == "bb" and not (body.isalpha() and body.isupper()):
            return "{" + "".join(self.blackboard(symbol.char) for symbol in node.symbols) + "}"
        if node.alphabet in _ALPHABET_PACKAGES:
            self.packages.add(_ALPHABET_PACKAGES[node.alphabet])
        text = rf"\math{node.alphabet}{{{body}}}"
        if node.bold:
            # \bm would use up one more of TeX's sixteen families for each alphabet.
            self.packages.add("amsmath")
            return rf"\boldsymbol{{{text}}}"
        return text

    def blackboard(self, char: str) -> str:
        """No Type 1 font of a usual installation has blackboard digits or lower case, so strike twice."""
        if char == "1":
            return r"\mathrm{1\mkern-4.5mu l}"
        if char.isupper() or char == "k":
            self.packages.add("amssymb")
            return r"\Bbbk" if char == "k" else rf"\mathbb{{{char}}}"
        self.packages.add("mathtools")
        return rf"\mathrm{{\mathrlap{{{char}}}\mkern1.5mu {char}}}"

    def name(self, node: Name) -> str:
        text = node.text.replace(" ", r"\,")
        if node.text not in _SPELLED_OUT and commands.NAMES.get(node.text) == node:
            return "\\" + text
        if node.limits and len(text) > 1 and "-" not in text:
            return rf"\mathop{{\mathrm{{{text}}}}}"
        self.packages.add("amsmath")
        return rf"\operatorname{'*' if node.limits else ''}{{{text}}}"

    def words(self, node: Words) -> str:
        self.packages.add("amsmath")
        text = self.escape(node.text)
        styles = [style for style in (node.family, node.bold and "bf", node.italic and "it") if style]
        for style in styles or [""]:
            text = rf"\text{style}{{{text}}}"
        return text

    def scripts(self, node: Scripts, level: int) -> str:
        out = self.node(node.base, level)
        if isinstance(node.base, Command) and node.base.name in commands.ACCENTS:
            inner = node.base.args[0]
            # TeX moves the scripts of an accent inside it, where they may meet others.
            if len(inner) != 1 or not isinstance(inner[0], Symbol | Letters):
                out = "{" + out + "{}}"
        if node.limits is not None:
            out += r"\limits" if node.limits else r"\nolimits"
        if node.sub is not None:
            out += "_" + self.script(node.sub, level)
        out += "'" * node.primes
        if node.sup is not None:
            out += "^" + self.script(node.sup, level)
        return out

    def script(self, row: Row, level: int) -> str:
        text = self.row(row, _smaller(level))
        return text if len(text) == 1 and text.isalnum() else "{" + text + "}"

    def command(self, node: Command, level: int) -> str:
        name = node.name
        if name in _PACKAGES:
            self.packages.add(_PACKAGES[name])
        if name == "not":
            return r"\not " + self.row(node.args[0], level)
        args = [self.row(row, level) for row in node.args]
        optional = args.pop() if len(args) > commands.ARITY.get(name, 1) else ""
        if optional:
            optional = f"[{{{optional}}}]" if "]" in optional else f"[{optional}]"
        return "\\" + name + optional + "".join("{" + arg + "}" for arg in args)

    def delimiter(self, command: str, symbol: Symbol) -> str:
        if symbol.char and symbol.char in "⟦⟧":
            half = command + ("[" if symbol.char == "⟦" else "]")
            return half + r"\!" + half
        return command + {"|": "|", "‖": r"\|"}.get(symbol.char, symbol.tex)

    def sized(self, node: Sized) -> str:
        side = {"open": "l", "close": "r", "rel": "m"}.get(node.atom, "")
        return self.delimiter(
            "\\" + (commands.SIZES[node.size - 1] + side if node.size else "middle"), node.symbol
        )

    def fenced(self, node: Fenced, level: int) -> str:
        left, right = self.delimiter(r"\left", node.left), self.delimiter(r"\right", node.right)
        body = self.row(node.body, level)
        return left + (" " if _ends_in_command(left) else "") + body + right

    def table(self, node: Table) -> str:
        level = {"smallmatrix": 2, "substack": 2, "aligned": 0, "gathered": 0}.get(node.name, 1)
        rows = [" & ".join(self.row(cell, level) for cell in cells) for cells in node.rows]
        # A [ that starts a row would be read as an option, and an empty last row would be dropped.
        rows = ["{}" + row if row[:1] in "[" else row for row in rows]
        rows = [r"\hline " * (index in node.lines) + row for index, row in enumerate(rows)]
        body = r" \\ ".join(rows) + r" \\ \hline" * (len(rows) in node.lines)
        if node.name != "array":
            self.packages.add("amsmath")
        if node.name == "substack":
            return rf"\substack{{{body}}}"
        spec = "".join("|" * (index in node.bars) + char for index, char in enumerate([*node.columns, ""]))
        options = "{" + spec + "}" if node.name == "array" else ""
        # The braces hide & and \\ from the alignment of a node with several lines.
        return rf"{{\begin{{{node.name}}}{options} {body} \end{{{node.name}}}}}"
