"""Writes a formula as LaTeX that sets the same in any paper, whatever its class and its babel language."""

from collections.abc import Callable
from string import ascii_letters

from attnfig.text.maths import Formula, commands
from attnfig.text.maths.sizes import argument_levels
from attnfig.text.maths.spacing import SCALES, atom_of, cell_level, script_level
from attnfig.text.maths.tree import (
    SLANTED,
    UPRIGHT,
    Command,
    Fenced,
    Group,
    Letters,
    MathTable,
    Name,
    Node,
    Row,
    Scripts,
    Sized,
    Space,
    Style,
    Symbol,
    Words,
    base_of,
    walk,
)
from attnfig.text.maths.widths import SANS_GREEK

SETUP = r"\scriptspace=0.4pt \nulldelimiterspace=1pt \mathsurround=0pt \everymath{\fontseries\mddefault}"
"""Assignments for the inside of the picture.

They give TeX the paddings that Typst cannot change, and keep \\text light in a bold label, as Typst does.
"""

_SPACES = {commands.SPACES[name]: "\\" + name for name in (",", ":", ";", "!", "quad", "qquad")}
_PACKAGES = {
    **dict.fromkeys(("dfrac", "tfrac", "binom", "dbinom", "tbinom", "overset", "underset"), "amsmath"),
    **dict.fromkeys(("boxed", "dddot", "ddddot", "overleftrightarrow"), "amsmath"),
    **dict.fromkeys(("underrightarrow", "underleftarrow", "underleftrightarrow"), "amsmath"),
    **dict.fromkeys(commands.ARROWS, "mathtools"),
    **dict.fromkeys(("xrightarrow", "xleftarrow"), "amsmath"),
}
_ALPHABET_PACKAGES = {"bb": "amsfonts", "frak": "amsfonts", "scr": "mathrsfs"}

# TeX has sixteen families for maths, and LaTeX keeps only two free for each formula. One that is crowded with
# more alphabets than that takes these as text: encoding, family, bold series and shape.
_TEXT_FONTS = {
    "it": ("OT1", "cmr", "bx", "it"),
    "sf": ("OT1", "cmss", "bx", "n"),
    "tt": ("OT1", "cmtt", "m", "n"),
    "frak": ("U", "euf", "b", "n"),
}

# Spanish babel respells these: máx, lím, arc cos.
_SPELLED_OUT = ("max", "min", "inf", "lim", "arccos", "arcsin", "arctan")


def render(formula: Formula, escape: Callable[[str], str], packages: set[str]) -> str:
    """The LaTeX between the dollar signs. The packages that it needs are added to `packages`."""
    alphabets = {(node.alphabet, node.bold) for node in walk(formula.body) if isinstance(node, Letters)}
    crowded = sum(alphabet not in ("", "cal", "scr", UPRIGHT, SLANTED) for alphabet, _ in alphabets) > 2
    return _Writer(escape, packages, crowded).row(formula.body, 1) or "{}"


def _ends_in_command(text: str) -> bool:
    stem = text.rstrip(ascii_letters)
    return stem != text and stem.endswith("\\")


def _is_accent(node: Node) -> bool:
    """Whether TeX, which drops the braces around a lone accent, would see this node as one."""
    node = base_of(node)
    if isinstance(node, Group):
        return not node.color and len(node.body) == 1 and _is_accent(node.body[0])
    return isinstance(node, Command) and node.name in commands.ACCENTS


class _Writer:
    """`level` is TeX's style: display (0), text (1), script (2) or scriptscript (3)."""

    def __init__(self, escape: Callable[[str], str], packages: set[str], crowded: bool) -> None:
        self.crowded = crowded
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
            following = base_of(row[index + 1]) if index + 1 < len(row) else None
            after = following.char if isinstance(following, Symbol) else ""
            if text == "." and after.isdigit():
                text = "{.}"  # Spanish babel would print a comma.
            elif text in ("<", ">") and (after == text or not following):
                text += r"\relax"  # Spanish babel reads on, to see if it should print a guillemet.
            elif text == r"\cdots" and (
                not following or after == "." or atom_of(following) in ("punct", "close")
            ):
                text = r"\cdots\relax" if len(row) > 1 else r"{\cdots}"  # amsmath would add a space.
            if text[0] == "{" and out.endswith(("<", ">", ".")):
                out += r"\relax"  # Under Spanish babel these would take the group for an argument.
            infix = atom == "rel" or (
                atom == "bin" and not spaced and bool(following) and out[-1:] not in "(["
            )
            if out and (spaced or infix or (text[0].isalnum() and (_ends_in_command(out) or after_script))):
                out += " "
            out += text
            spaced = infix or atom == "punct"
            after_script = isinstance(node, Scripts)
        return out

    def node(self, node: Node, level: int) -> str:
        match node:
            case Symbol():
                return self.symbol(node, level)
            case Letters() if node.alphabet in (UPRIGHT, SLANTED):
                return self.in_label_font(node, level)
            case Letters():
                return self.letters(node)
            case Name():
                return self.name(node)
            case Space():
                if node in _SPACES:
                    return _SPACES[node]
                if node.fixed and level >= 2:
                    return rf"\hspace{{{node.mu / 18:.3f}em}}"
                return rf"\mkern{node.mu:g}mu"
            case Style():
                return "\\" + commands.STYLES[node.level]
            case Words():
                return self.words(node)
            case Group() if node.color:
                # Without the outer braces, a script would attach to the end of the color.
                return rf"{{\textcolor[HTML]{{{node.hex[1:].upper()}}}{{{self.row(node.body, level)}}}}}"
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
            case MathTable():
                return self.table(node)

    def symbol(self, symbol: Symbol, level: int) -> str:
        if symbol.package:
            self.packages.add(symbol.package)
        if symbol.char == "%":
            return r"{\char37}"  # Spanish babel puts a space before \%.
        if symbol.atom == "op" and level >= 2:
            # Latin Modern has big operators at one size only, and Computer Modern too without amsmath.
            return rf"\mathop{{\scalebox{{{SCALES[level]}}}{{${symbol.tex}$}}}}"
        return symbol.tex

    def letters(self, node: Letters) -> str:
        body = self.row(node.symbols, 1)
        if node.alphabet == "rm":
            return rf"\mathbf{{{body}}}" if node.bold else rf"\mathrm{{{body}}}"
        if not node.alphabet:
            self.packages.add("bm")
            return rf"\bm{{{body}}}"
        if node.alphabet == "bb" and not (body.isalpha() and body.isupper()):
            return "{" + "".join(map(self.blackboard, node.text)) + "}"
        if node.alphabet in _ALPHABET_PACKAGES:
            self.packages.add(_ALPHABET_PACKAGES[node.alphabet])
        if self.crowded and node.alphabet in _TEXT_FONTS:
            return self.in_text_font(body, node.alphabet, node.bold)
        text = rf"\math{node.alphabet}{{{body}}}"
        if node.bold:
            # \bm would use up one more of TeX's sixteen families for each alphabet.
            self.packages.add("amsmath")
            return rf"\boldsymbol{{{text}}}"
        return text

    def in_label_font(self, node: Letters, level: int) -> str:
        """As text, which takes no package and no TeX family. Without amsmath, text does not shrink."""
        first = node.symbols[0]
        if first.char in SANS_GREEK:
            letter = self.letters(node._replace(alphabet="")) if node.bold else first.tex
            text = rf"\makebox[{(SANS_GREEK[first.char] + 5 * node.bold) / 100:g}em]{{${letter}$}}"
        else:
            text = rf"\text{'it' if node.alphabet == SLANTED else 'up'}{{{node.text}}}"
            if node.bold or level >= 2:
                # Inside a box, \textit would add an italic correction that Typst does not.
                switches = r"\bfseries" * node.bold + r"\itshape" * (node.alphabet == SLANTED)
                text = f"{switches} {node.text}".lstrip()
                text = text if level >= 2 else rf"\mbox{{{text}}}"
        if level >= 2:
            text = rf"\scalebox{{{SCALES[level]}}}{{{text}}}"
        return text if first.atom == "ord" else rf"\math{first.atom}{{{text}}}"

    def in_text_font(self, body: str, alphabet: str, bold: bool) -> str:
        self.packages.add("amsmath")
        encoding, family, heavy, shape = _TEXT_FONTS[alphabet]
        return rf"\text{{\usefont{{{encoding}}}{{{family}}}{{{heavy if bold else 'm'}}}{{{shape}}}{body}\/}}"

    def blackboard(self, char: str) -> str:
        """No Type 1 font of a usual installation has blackboard digits or lower case, so strike twice."""
        if char == "1":
            return r"1\mkern-4.5mu\mathrm{l}"
        if char.isupper() or char == "k":
            self.packages.add("amssymb" if char == "k" else "amsfonts")
            return r"\Bbbk" if char == "k" else rf"\mathbb{{{char}}}"
        self.packages.add("mathtools")
        stroke = self.in_text_font(char, "sf", False) if self.crowded else rf"\mathsf{{{char}}}"
        return rf"\mathrlap{{{stroke}}}\mkern2mu{stroke}"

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
        if isinstance(node.base, Group) and _is_accent(node.base):
            out = "{" + out + "{}}"
        elif isinstance(node.base, Letters) and node.base.alphabet in (UPRIGHT, SLANTED):
            out += "{}"  # TeX would place the scripts by the size of the box.
        elif node.limits and isinstance(node.base, Name) and not node.base.limits:
            out = rf"\mathop{{{out}}}"  # amsmath ignores \limits after such a name.
        if node.limits is not None:
            out += r"\limits" if node.limits else r"\nolimits"
        if node.sub is not None:
            out += "_" + self.script(node.sub, level)
        out += "'" * node.primes
        if node.sup is not None:
            out += "^" + self.script(node.sup, level)
        return out

    def script(self, row: Row, level: int) -> str:
        text = self.row(row, script_level(level))
        return text if len(text) == 1 and text.isalnum() else "{" + text + "}"

    def command(self, node: Command, level: int) -> str:
        name = node.name
        if name in _PACKAGES:
            self.packages.add(_PACKAGES[name])
        args = [
            self.row(row, inner) for row, inner in zip(node.args, argument_levels(node, level), strict=False)
        ]
        if name == "not":
            return rf"\not {args[0]}" if atom_of(node) == "rel" else rf"{{\not\mathrel{{{args[0]}}}}}"
        if name == "operatorname":
            return rf"\mathop{{{args[0]}}}\nolimits"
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
        name = commands.SIZES[node.size - 1] + side if node.size else "middle"
        return self.delimiter("\\" + name, node.symbol)

    def fenced(self, node: Fenced, level: int) -> str:
        left, right = self.delimiter(r"\left", node.left), self.delimiter(r"\right", node.right)
        # Half a pair of double brackets needs an empty partner for its second stroke.
        if node.left.char in ("⟦", "⟧") and node.right.char not in ("⟦", "⟧"):
            right += r"\kern-\nulldelimiterspace\right."
        elif node.right.char in ("⟦", "⟧") and node.left.char not in ("⟦", "⟧"):
            left = r"\left.\kern-\nulldelimiterspace" + left
        body = self.row(node.body, level)
        return left + (" " if _ends_in_command(left) else "") + body + right

    def table(self, node: MathTable) -> str:
        level = cell_level(node.name)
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
