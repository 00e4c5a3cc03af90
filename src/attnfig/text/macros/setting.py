"""Writes expanded tokens as the source of a label.

A label's own text prints as typed, but what a macro writes is LaTeX, in text as in maths.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from attnfig.text import maths
from attnfig.text.macros.expansion import n_arguments
from attnfig.text.macros.tokens import MacroError, Stream, Token, is_word, tokens_of
from attnfig.text.maths import commands
from attnfig.text.maths.parser import is_command
from attnfig.text.maths.scanner import MAX_DEPTH

_IGNORED = tokens_of(
    r"\relax\protect\allowbreak\nobreak\unskip\ignorespaces\leavevmode\displaylimits\-\/\@"
    r"\tiny\scriptsize\footnotesize\small\normalsize\large\Large\selectfont"
)
_RENAMED = {r"\mleft": r"\left", r"\mright": r"\right"}
_STYLES = {
    "textbf": r"\textbf\bf\bfseries",
    "textit": r"\textit\emph\textsl\it\em\sl\itshape\slshape",
    "textsf": r"\textsf\sf\sffamily",
    "texttt": r"\texttt\tt\ttfamily",
    "textrm": r"\textrm\rmfamily",
    "textmd": r"\textmd\mdseries",
    "textup": r"\textup\upshape",
    "textnormal": r"\textnormal\rm\normalfont",
    "textsc": r"\textsc\sc\scshape",
    "bm": r"\boldmath",
    "text": r"\text\mbox\hbox",
}
_STYLE_OF = {command: style for style, names in _STYLES.items() for command in tokens_of(names)}
_WITH_ARGUMENT = {name for name in _STYLE_OF if name.startswith((r"\text", r"\emph")) or name.endswith("box")}
_VISIBLE = {"textbf", "textit", "textsf", "texttt"}
_SCRIPTS = {r"\textsuperscript": "^", r"\textsubscript": "_"}
_SYMBOLS = {
    **commands.TEXT_SYMBOLS,
    **dict.fromkeys(("quad", "qquad", "enspace", "space"), " "),
    **{"ss": "ß", "o": "ø", "ae": "æ", "i": "i", "S": "§", "textendash": "–", "textemdash": "—"},
    **{"LaTeX": "LaTeX", "TeX": "TeX", "slash": "/", "\\": "\n", "newline": "\n"},
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}
_ESCAPES = {"\\": r"\textbackslash", "~": r"\textasciitilde", **{char: "\\" + char for char in "{}$"}}


class _Span(NamedTuple):
    """Characters in some styles, the outermost first, or a formula."""

    text: str
    styles: tuple[str, ...] = ()
    formula: list[Token] | None = None


class _NeedsMaths(MacroError):
    pass


def label_source(tokens: list[Token]) -> str:
    stream, source = Stream(tokens), ""
    while stream:
        token = stream.take()
        if token.call:
            source += "".join(map(_in_label, _call(token, stream)))
        elif token.text == "$":
            is_double = stream.peek().text == "$" and bool(stream.take())
            formula = _until_dollar(stream)
            if is_double and stream.peek().text == "$":
                stream.take()
            source += _in_label(_Span("", (), _maths(formula)))
        else:
            source += token.text
    return source


def formula_source(tokens: list[Token]) -> str:
    return _checked(_maths(tokens))


def _until_dollar(stream: Stream) -> list[Token]:
    """The label's own, since one that a macro wrote does not end the formula."""
    tokens: list[Token] = []
    depth = 0
    while stream and ((token := stream.take()) != Token("$") or depth > 0):
        tokens.append(token)
        depth += (token.text == "{") - (token.text == "}")
    return tokens


def _call(first: Token, stream: Stream) -> list[_Span]:
    """One macro in a label's text. If it holds maths with no dollars, it is set as maths."""
    tokens = [first]
    while stream.peek().call == first.call:
        tokens.append(stream.take())
    if n_arguments(tokens[-1].text) and (argument := stream.argument()) is not None:
        tokens += _grouped(argument, tokens[-1])
    if stream.peek().text == "\\ ":
        stream.put([stream.take()._replace(text=" ")])
    elif stream.peek().text == "{":
        brace = stream.take()
        stream.take() if stream.peek().text == "}" else stream.put([brace])
    try:
        return _text(tokens, ())
    except _NeedsMaths:
        return [_Span("", (), _maths(tokens))]


def _text(tokens: list[Token], styles: tuple[str, ...], depth: int = 0) -> list[_Span]:
    stream = Stream(tokens)
    pieces: list[_Span] = []
    while stream:
        token = stream.take()
        text, name = token.text, token.text[1:]
        if depth > MAX_DEPTH:
            raise MacroError(f"groups are nested more than {MAX_DEPTH} deep", token.via)
        if text == "{":
            pieces += _text(_closed(stream, "}", token), styles, depth + 1)
        elif text in _WITH_ARGUMENT:
            pieces += _text(_argument(stream, token), (*styles, _STYLE_OF[text]), depth + 1)
        elif text in _STYLE_OF:
            styles = (*styles, _STYLE_OF[text])
        elif text in ("$", r"\(", r"\ensuremath"):
            closer = {"$": "$", r"\(": r"\)"}.get(text)
            formula = _maths(
                _closed(stream, closer, token) if closer else _argument(stream, token), depth + 1
            )
            bold = [token._replace(text=r"\bm"), *_grouped(formula, token)]
            pieces.append(_Span("", (), bold if "bm" in styles else formula))
        elif text in _SCRIPTS:
            words = _in_maths(_text(_argument(stream, token), styles, depth + 1), token)
            pieces.append(_Span("", (), [token._replace(text=_SCRIPTS[text]), *_grouped(words, token)]))
        elif text == r"\textcolor":
            color = _grouped(_argument(stream, token), token)
            words = _in_maths(_joined(_text(_argument(stream, token), styles, depth + 1)), token)
            pieces.append(_Span("", (), [token, *color, *_grouped(words, token)]))
        elif text == r"\ifmmode":
            stream.put(_branches(stream, token)[1])
        elif text == r"\xspace":
            pieces.append(_Span(" " * stream.peek().text.isalnum(), styles))
        elif text[0] == "\\" and name in commands.TEXT_ACCENTS:
            letter = "".join(piece.text for piece in _text(_argument(stream, token), (), depth + 1))
            pieces.append(_Span(unicodedata.normalize("NFC", letter + commands.TEXT_ACCENTS[name]), styles))
        elif text[0] == "\\" and name in _SYMBOLS:
            pieces.append(_Span(_SYMBOLS[name], styles))
        elif (text in ("^", "_") and token.via) or is_command(text):
            raise _NeedsMaths(f"{text} is not allowed in text inside maths", token.via)
        elif text[0] == "\\" and text not in _IGNORED:
            raise MacroError(f"{text} is not allowed in a label", token.via)
        elif text not in _IGNORED:
            pieces.append(_Span("\xa0" if text == "~" else text, styles))
    return _joined(pieces) if not depth else pieces


def _joined(pieces: list[_Span]) -> list[_Span]:
    joined: list[_Span] = []
    for (styles, is_text), run in groupby(pieces, lambda piece: (piece.styles, piece.formula is None)):
        if not is_text:
            joined += run
            continue
        text = re.sub("|".join(_LIGATURES), lambda found: _LIGATURES[found[0]], "".join(p.text for p in run))
        # Labels have no small capitals. A name that is all in them, as \textsc{bert} is, reads as capitals.
        text = text.upper() if "textsc" in styles and text.islower() else text
        joined.append(_Span(text, tuple(style for style in styles if style not in ("textsc", "bm", "text"))))
    return joined


def _maths(tokens: list[Token], depth: int = 0) -> list[Token]:
    stream = Stream(tokens)
    done: list[Token] = []
    while stream:
        token = stream.take()
        text = token.text
        if text in _WITH_ARGUMENT:
            argument = _argument(stream, token)
            if any(part.call for part in (token, *argument)):
                done += _in_maths(_joined(_text(argument, (_STYLE_OF[text],), depth + 1)), token)
            else:
                done += (token, *_grouped(argument, token))
        elif not token.call:
            done.append(token)
        elif text == r"\ensuremath":
            stream.put(_argument(stream, token))
        elif text == r"\ifmmode":
            stream.put(_branches(stream, token)[0])
        elif text == r"\mathchoice":
            stream.put(_grouped([_argument(stream, token) for _ in range(4)][1], token))
        elif text not in (*_IGNORED, r"\xspace", "$", r"\(", r"\)"):
            done.append(token._replace(text=_RENAMED.get(text, text)))
    return done


def _in_maths(pieces: list[_Span], source: Token) -> list[Token]:
    done: list[Token] = []
    for text, styles, formula in pieces:
        if formula is not None:
            done += _grouped(formula, source)
        elif text:
            words = [source._replace(text=_ESCAPES.get(char, char)) for char in text.replace("\xa0", " ")]
            for style in reversed(styles or ("text",)):
                words = [source._replace(text="\\" + style), *_grouped(words, source)]
            done += words
    return done if len(pieces) == 1 else _grouped(done, source)


def _in_label(piece: _Span) -> str:
    if piece.formula is not None:
        source = _checked(piece.formula)
        return f"${source}$" if source.strip() else ""
    if not _VISIBLE.intersection(piece.styles):
        return piece.text.replace("$", r"\$")
    # Only maths has styles. Each word is a formula of its own, so that lines can break between them.
    return re.sub(
        r"[^ \n]+",
        lambda word: f"${_checked(_in_maths([piece._replace(text=word[0])], Token('')))}$",
        piece.text,
    )


def _checked(formula: list[Token]) -> str:
    """Its source. It is parsed here too, while a fault can still be traced to the macro that wrote it."""
    source, starts = "", []
    for position, token in enumerate(formula):
        source += " " * bool(position and is_word(formula[position - 1].text) and token.text[:1].isalpha())
        starts.append(len(source))
        source += token.text
    try:
        # A label of self-attention may still hold the slots for its indices.
        maths.parse(re.sub("(?<!\\\\)#[12]", "i ", source))
    except maths.MathError as error:
        token = formula[max(0, sum(start <= error.offset for start in starts) - 1)]
        hint = error.hint or (None if token.via else f"with its macros expanded, this is ${source[:200]}$")
        failure = MacroError(error.message, token.via, hint)
        failure.command = "" if token.via else token.text
        raise failure from None
    return source


def _grouped(tokens: list[Token], source: Token) -> list[Token]:
    return [source._replace(text="{"), *tokens, source._replace(text="}")]


def _argument(stream: Stream, command: Token) -> list[Token]:
    if (tokens := stream.argument()) is None:
        raise MacroError(f"{command.text} needs an argument", command.via)
    return tokens


def _closed(stream: Stream, closer: str, opener: Token) -> list[Token]:
    if (tokens := stream.until(closer)) is None:
        raise MacroError(f"{opener.text} has no matching {closer}", opener.via)
    return tokens


def _branches(stream: Stream, condition: Token) -> tuple[list[Token], list[Token]]:
    tokens = _closed(stream, r"\fi", condition)
    middle = next((n for n, token in enumerate(tokens) if token.text == r"\else"), len(tokens))
    return tokens[:middle], tokens[middle + 1 :]
