"""A recursive-descent parser for LaTeX maths that accepts only what both TeX and Typst can set.

It is written here rather than on pylatexenc, which parses neither scripts nor \\left … \\right, and takes
18 ms to import.
"""

import unicodedata
from functools import cache

from attnfig.text.maths import commands
from attnfig.text.maths.letters import restyle, script_character, styled_letter
from attnfig.text.maths.nesting import check_nesting
from attnfig.text.maths.scanner import MathError, Scanner, canonical, suggest
from attnfig.text.maths.spacing import atom_of, has_limits
from attnfig.text.maths.symbols import CHARACTERS, COMMANDS, DELIMITERS, NULL
from attnfig.text.maths.tables import read_environment, read_table
from attnfig.text.maths.tree import (
    Command,
    Fenced,
    Formula,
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
    Words,
)

_PRIMES = {"'": 1, "’": 1, "′": 1, "″": 2, "‴": 3}
_ATTACHING = {"^", "_", *_PRIMES}
_LIMITS = ("\\limits", "\\nolimits")
_INFIX = {"\\over": "frac", "\\choose": "binom"}
_STRAY = {
    "}": ("} has no matching {", r"write \} for a brace"),
    "&": ("& is allowed only between the cells of a matrix", r"write \& for an ampersand"),
    "$": ("$ is not allowed inside maths", r"write \$ for a dollar sign"),
    "\\\\": (r"\\ is allowed only between the rows of a matrix", "break the line outside the maths"),
    "\\cr": (r"\cr is allowed only between the rows of a matrix", None),
    "\\right": (r"\right has no matching \left", r"write \left. for an empty delimiter"),
    "\\middle": (r"\middle is allowed only between \left and \right", None),
    "\\end": (r"\end has no matching \begin", None),
}
_REFUSED = {
    "%": r"write \% for a per cent sign",
    "#": r"write \# for a hash sign",
    '"': r"write '' for a double prime, or put the quotation mark in \text{…}",
    "`": r"put the quotation mark in \text{…}",
}
_OTHER_COMMANDS = (
    "left right middle begin end limits nolimits operatorname substack not pmod pod dots bm textcolor"
)


def parse(source: str) -> Formula:
    """Parse the maths between two dollar signs, or raise `MathError`."""
    body = _Parser(source).enclosed("", "")
    check_nesting(body)
    return Formula(source, body)


def is_command(token: str) -> bool:
    """Whether a token is a command on the allow-list."""
    return token[:1] == "\\" and (token[1:] in _command_names() or token[1:] in commands.SWITCHES)


@cache
def _command_names() -> frozenset[str]:
    tables = (commands.ARITY, commands.SYNONYMS, commands.ALPHABETS, commands.TEXT_STYLES, commands.NAMES)
    known = {*COMMANDS, *commands.MACROS, *commands.SPACES, *commands.STYLES, *commands.BIG, *commands.KERNS}
    return frozenset(known.union(_OTHER_COMMANDS.split(), *tables))


class _Parser(Scanner):
    """Font commands leave no node: they set the state below, which is applied to each letter."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.alphabet = ("", False)
        self.heavy = False

    def row(self, closer: str = "") -> Row:
        """Nodes up to `closer` or to any token that cannot continue a row, which is left unread."""
        alphabet = self.alphabet
        nodes: list[Node] = []
        infix: tuple[str, Row] | None = None
        while (token := self.peek()) and token != closer:
            if token == "\\middle" and closer == "\\right" and not infix:
                self.take()
                nodes.append(Sized(self.delimiter(token), 0, "ord"))
            elif token in _STRAY:
                break
            elif token in _INFIX:
                self.take()
                if infix or any(isinstance(node, Sized) and not node.size for node in nodes):
                    raise self.error(f"{token} is ambiguous here", r"write \frac{…}{…}")
                infix, nodes = (_INFIX[token], _merge(nodes)), []
            elif canonical(token) in commands.SWITCHES:
                self.alphabet = commands.ALPHABETS[commands.SWITCHES[canonical(self.take())]]
            elif token in _ATTACHING or token in _LIMITS or script_character(token)[0]:
                nodes.append(self.scripts(nodes.pop() if nodes and _takes_scripts(nodes[-1]) else Group(())))
            else:
                nodes += self.item()
        self.alphabet = alphabet
        return (Command(infix[0], (infix[1], _merge(nodes))),) if infix else _merge(nodes)

    def enclosed(self, opener: str, closer: str) -> Row:
        """The row after `opener`, which was just taken, and its `closer`."""
        start = self.start
        row = self.row(closer)
        self.close(opener, closer, start)
        return row

    def group(self, opener: str, closer: str) -> Row:
        """An enclosed row that lies one level deeper."""
        self.descend()
        row = self.enclosed(opener, closer)
        self.depth -= 1
        return row

    def optional(self) -> Row:
        return self.group("[", "]") if self.accept("[") else ()

    def close(self, opener: str, closer: str, start: int) -> None:
        token = self.take()
        if token == closer:
            return
        if not token or (token == "}" and closer):
            hint = r"write \right. for an empty delimiter" if closer == "\\right" else None
            raise self.error(f"{opener} has no matching {closer}", hint, start)
        raise self.error(*_STRAY[token])

    def argument(self, command: str) -> Row:
        token = self.peek()
        if not token or token in _STRAY or token in _ATTACHING:
            raise self.error(f"{command} needs an argument")
        self.descend()
        row = self.enclosed("{", "}") if self.accept("{") else self.item()
        self.depth -= 1
        return row

    def scripts(self, base: Node) -> Scripts:
        found: dict[str, Row] = {}
        primes, limits = 0, None
        while True:
            token = self.peek()
            sign = token if token in ("^", "_") else script_character(token)[0]
            if token in _LIMITS:
                self.take()
                if not _is_operator(base):
                    raise self.error(f"{token} must follow an operator", r"wrap it in \mathop{…}")
                limits = token == "\\limits"
            elif token in _PRIMES:
                self.take()
                if "^" in found:
                    raise self.error("double superscript", "put the prime first, as in x'^2")
                primes += _PRIMES[token]
            elif sign in found:
                self.take()
                kind = "superscript" if sign == "^" else "subscript"
                raise self.error(f"double {kind}", f"group with braces, as in x{sign}{{a{sign}b}}")
            elif sign == token != "":
                found[sign] = self.argument(self.take())
            elif sign:
                found[sign] = ()
                while script_character(self.peek())[0] == sign:
                    found[sign] += (CHARACTERS[script_character(self.take())[1]],)
            else:
                return Scripts(base, found.get("_"), found.get("^"), primes, limits)

    def item(self) -> Row:
        """What the next token and its arguments stand for."""
        token = self.take()
        if token == "{":
            return (_unit(self.group("{", "}")),)
        if token[0] == "\\":
            return self.command(token)
        return (self.character(token),)

    def character(self, char: str) -> Node:
        if char in CHARACTERS:
            return self.letter(CHARACTERS[char], *self.alphabet, self.heavy)
        if char == "~":
            return commands.SPACES[" "]
        if char.isascii():
            raise self.error(f"{char} is not allowed in maths", _REFUSED.get(char))
        if char == "°":
            return parse(r"\degree").body[0]
        if styled := styled_letter(char):
            symbol, alphabet, bold = styled
            return self.letter(symbol, alphabet, False, bold or self.heavy)
        parts = unicodedata.normalize("NFD", char)
        if parts[1:] == "\u0338" and parts[0] in CHARACTERS:
            return Command("not", ((CHARACTERS[parts[0]],),))
        if unicodedata.combining(char) and (not self.start or self.source[self.start - 1] in CHARACTERS):
            accent = next((name for name, mark in commands.ACCENTS.items() if mark == char), "hat")
            message = f"the combining character U+{ord(char):04X} is not allowed in maths"
            raise self.error(message, f"write an accent as \\{accent}{{x}}")
        return Words(char, bold=self.alphabet[1] or self.heavy)

    def letter(self, symbol: Symbol, alphabet: str, bold: bool, heavy: bool) -> Node:
        node = restyle(symbol, alphabet, bold, heavy)
        if isinstance(node, Letters) and node.alphabet in ("cal", "scr") and symbol.char.islower():
            message = f'\\math{alphabet} has no lower-case "{symbol.char}"'
            raise self.error(message, f"put only the capitals inside, as in \\math{alphabet}{{L}}_i")
        return node

    def command(self, token: str) -> Row:
        name = canonical(token)
        if name in COMMANDS:
            return (self.letter(COMMANDS[name], *self.alphabet, self.heavy),)
        if name in commands.MACROS:
            return parse(commands.MACROS[name]).body
        if name in commands.TEXT_STYLES:
            return (_unit(_merge(self.text(token, Words("", bold=self.heavy)))),)
        if name in ("pmod", "pod"):
            word = parse(r"\mathrm{mod}\mkern6mu").body if name == "pmod" else ()
            return (Space(8), CHARACTERS["("], *word, *self.argument(token), CHARACTERS[")"])
        return (self.construct(token, name),)

    def construct(self, token: str, name: str) -> Node:
        if name in commands.ARITY:
            optional = (self.optional(),) if name == "sqrt" or name in commands.ARROWS else ()
            return Command(name, (*[self.argument(token) for _ in range(commands.ARITY[name])], *optional))
        if name in commands.ALPHABETS or name == "bm":
            before = self.alphabet, self.heavy
            self.alphabet = commands.ALPHABETS.get(name, self.alphabet)
            self.heavy |= name == "bm"
            row = self.argument(token)
            self.alphabet, self.heavy = before
            return row[0] if len(row) == 1 and isinstance(row[0], Symbol) else _unit(row)
        if name in commands.SPACES:
            return commands.SPACES[name]
        if name in commands.NAMES:
            return commands.NAMES[name]
        if name in commands.STYLES:
            return Style(commands.STYLES.index(name))
        if name in commands.KERNS:
            return self.length(token)
        if name in commands.BIG:
            return Sized(self.delimiter(token), *commands.BIG[name])
        if name == "dots":
            following = self.peek()
            symbol = COMMANDS.get(following[1:]) or CHARACTERS.get(following)
            return COMMANDS["cdots" if symbol and symbol.atom in ("bin", "rel", "op") else "ldots"]
        if name == "operatorname":
            return self.operator_name(token)
        if name == "not":
            return self.negation()
        if name == "textcolor":
            return _colored(self.color(), self.argument(token))
        if name in ("left", "begin", "substack"):
            self.descend()
            node = self.fenced() if name == "left" else self.table(name)
            self.depth -= 1
            return node
        raise self.unknown(token)

    def unknown(self, token: str) -> MathError:
        name = token[1:]
        if token in _INFIX or token in _LIMITS or name in commands.SWITCHES:
            return self.error(f"{token} cannot be an argument", "put the argument in braces")
        hint = r"write \textcolor{COLOR}{…}" if name == "color" else suggest(name, _command_names(), "\\")
        if len(name) == 1 and name in "RNZQCE":
            hint = f"write \\mathbb{{{name}}}"
        elif name.lower() in ("softmax", "relu", "attn", "attention", "diag", "tr", "sign", "concat"):
            hint = f"write \\operatorname{{{name}}}"
        return self.error(f"{token} is not allowed in maths", hint)

    def delimiter(self, command: str) -> Symbol:
        start = self.start
        token = self.take()
        if token == ".":
            return NULL
        token = {"<": "⟨", ">": "⟩", "∣": "|", "\\mid": "|", "∥": "‖"}.get(token, token)
        symbol = COMMANDS.get(token[1:]) or CHARACTERS.get(token)
        if symbol is None or symbol.char not in DELIMITERS:
            raise self.error(f"{command} needs a delimiter", r"write one such as ( [ \{ | or \langle", start)
        return symbol

    def fenced(self) -> Fenced:
        start = self.start
        left = self.delimiter("\\left")
        body = self.row("\\right")
        self.close("\\left", "\\right", start)
        return Fenced(left, body, self.delimiter("\\right"))

    def table(self, name: str) -> Node:
        start = self.start
        if name == "begin":
            return read_environment(self, self.row)
        if not self.accept("{"):
            raise self.error("\\substack needs an argument in braces")
        table = read_table(self, self.row, "substack", "c")
        self.close("\\substack{", "}", start)
        return table

    def operator_name(self, token: str) -> Node:
        limits = self.accept("*")
        before = self.alphabet
        self.alphabet = ("rm", False)
        row = self.argument(token)
        self.alphabet = before
        text = ""
        for node in row:
            if isinstance(node, Letters) and node.alphabet == "rm" and not node.bold:
                text += node.text
            elif isinstance(node, Symbol) and node.tex == "-":
                text += "-"
            elif isinstance(node, Space) and node == commands.SPACES[","]:
                text += " "
            else:
                return Command("mathop" if limits else "operatorname", (row,))
        return Name(text, limits) if text.strip() == text != "" else Command("mathop", (row,))

    def color(self) -> str:
        if self.peek() == "[":
            raise self.error(r"\textcolor takes no color model", r"write \textcolor{#rrggbb}{…}")
        if (color := self.word(r"\textcolor")).lower() in ("", "none"):
            raise self.error(r"\textcolor needs a color", r"to leave a gap, write \phantom{…}")
        return color

    def negation(self) -> Node:
        start = self.start
        row = self.argument("\\not")
        if len(row) != 1 or not isinstance(symbol := row[0], Symbol) or symbol.atom == "op":
            raise self.error("\\not must be followed by a symbol", offset=start)
        if symbol.char in "=∈∃":
            return CHARACTERS[unicodedata.normalize("NFC", symbol.char + "\u0338")]
        return Command("not", (row,))

    def text(self, command: str, outer: Words) -> list[Node]:
        """The argument of a text command, or with no command the rest of a group in text."""
        style = outer._replace(**commands.TEXT_STYLES[canonical(command) or "text"])
        if command and not self.accept("{"):
            if not self.peek().isalnum():
                raise self.error(f"{command} needs an argument")
            return [style._replace(text=self.take())]
        start = self.start
        self.descend()
        nodes: list[Node] = []
        while (token := self.take_raw()) != "}":
            name = canonical(token)
            if not token:
                raise self.error("{ has no matching }", offset=start)
            if token == "$":
                before = self.alphabet
                self.alphabet = ("", False)
                nodes.append(_unit(self.enclosed("$", "$")))
                self.alphabet = before
            elif token == "{" or name in commands.TEXT_STYLES:
                nodes += self.text(token if name else "", style)
            elif name == "textcolor":
                color = self.color()
                nodes.append(Group(_merge(self.text(r"\text", style)), color))
                continue
            elif name in ("quad", "qquad", "enspace"):
                nodes.append(commands.SPACES[name])
            elif name and name not in commands.TEXT_SYMBOLS:
                hint = f"write ${token}$" if name in COMMANDS else None
                raise self.error(f"{token} is not allowed in text inside maths", hint)
            else:
                nodes.append(style._replace(text=commands.TEXT_SYMBOLS.get(name, token.replace("~", " "))))
            if token == " " or (name.isalpha() and name not in commands.TEXT_STYLES):
                self.skip_spaces()
        self.depth -= 1
        return nodes


def _takes_scripts(node: Node) -> bool:
    """Whether scripts can attach to this node."""
    return not (isinstance(node, Space | Style | Scripts) or (isinstance(node, Sized) and not node.size))


def _is_operator(node: Node) -> bool:
    if isinstance(node, Command):
        return node.name in ("mathop", "operatorname")
    return isinstance(node, Name) or (isinstance(node, Symbol) and node.atom == "op")


def _unit(row: Row) -> Node:
    """A row as one ordinary atom, without braces that would change nothing."""
    if len(row) == 1:
        node = row[0]
        if isinstance(node, Letters | Words | Group) or (isinstance(node, Symbol) and node.atom == "ord"):
            return node
    return Group(row)


def _colored(color: str, row: Row) -> Node:
    """A lone sign or operator keeps its class, so that the color does not change the space round it."""
    group, atom = Group(row, color), atom_of(row[0]) if len(row) == 1 else "ord"
    if atom == "op" and not has_limits(Scripts(row[0]), 0):
        return Command("operatorname", ((group,),))
    return group if atom == "ord" else Command(f"math{atom}", ((group,),))


def _merge(nodes: list[Node]) -> Row:
    """Join neighbouring letters of one alphabet, and neighbouring text of one style."""
    merged: list[Node] = []
    for node in nodes:
        last = merged[-1] if merged else None
        if isinstance(node, Letters) and isinstance(last, Letters) and node[1:] == last[1:]:
            merged[-1] = last._replace(symbols=last.symbols + node.symbols)
        elif isinstance(node, Words) and isinstance(last, Words) and node[1:] == last[1:]:
            merged[-1] = last._replace(text=last.text + node.text)
        else:
            merged.append(node)
    return tuple(merged)
