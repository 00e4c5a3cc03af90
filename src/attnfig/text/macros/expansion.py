"""Replaces each macro by its body, as TeX does, until none is left."""

from __future__ import annotations

from collections.abc import Mapping

from attnfig.text.label import MAX_LENGTH
from attnfig.text.macros.tokens import Definition, MacroError, Stream, Token, is_word
from attnfig.text.maths import commands
from attnfig.text.maths.scanner import canonical

MAX_CALLS = 2000
_MOST_WRITTEN = 10 * MAX_LENGTH


def expanded(tokens: list[Token], definitions: Mapping[str, Definition]) -> list[Token]:
    stream = Stream(tokens)
    done: list[Token] = []
    outermost: list[Definition] = []
    n_calls = n_written = 0
    while stream:
        token = stream.take()
        if token.text == r"\@ifstar" and token.via:
            starred, plain = stream.argument() or [], stream.argument() or []
            stream.put(starred if stream.accept("*") else plain)
        elif token.text not in definitions or (token.via and token.via[-1].is_alias):
            done.append(token)
        else:
            if not token.call:
                outermost.append(definitions[token.text])
                token = token._replace(call=len(outermost))
            body = _called(definitions[token.text], token, stream)
            # A body that ends in a command may be waiting for what follows, as that of \def\mc{\mathcal} is.
            if len(body) > 1 and not is_word(body[-1].text) and _awaits_argument(done):
                body = [body[0]._replace(text="{"), *body, body[0]._replace(text="}")]
            # A call that writes nothing still leaves a trace, so that the {} after it is dropped.
            stream.put(body or [token._replace(text=r"\relax")])
            n_calls, n_written = n_calls + 1, n_written + len(body)
            if n_calls > MAX_CALLS or n_written > _MOST_WRITTEN:
                limit = f"{MAX_CALLS:,} macro calls" if n_calls > MAX_CALLS else f"{MAX_LENGTH:,} characters"
                raise MacroError(f"it grows past a label's limit of {limit}", (outermost[token.call - 1],))
    return done


def _called(macro: Definition, token: Token, stream: Stream) -> list[Token]:
    via = (*token.via, macro)
    if any(outer is macro for outer in token.via):
        names = [outer.name for outer in via]
        hint = r"to build on a command's old meaning, keep that under another name with \let"
        cycle = " -> ".join(names[names.index(macro.name) :])
        raise MacroError(f"it never ends: {cycle}", via[:1], hint)
    if macro.fault:
        raise MacroError(macro.fault, via)

    def written(texts: tuple[str, ...]) -> list[Token]:
        return [Token(text, via, token.call) for text in texts]

    body = _fenced(macro, stream) if macro.fence else macro.body
    arguments: dict[str, list[Token]] = {}
    for number in range(1, macro.n_arguments + 1):
        if number == 1 and macro.default is not None:
            given = stream.optional()
            given = written(macro.default) if given is None else given
        elif (given := stream.argument()) is None:
            count = macro.n_arguments - (macro.default is not None)
            message = f"{macro.named()} needs {count} argument{'s' * (count > 1)}"
            raise MacroError(message, token.via, f"write {macro.name}{'{…}' * count}")
        arguments[f"#{number}"] = [part._replace(call=token.call) for part in given]
    result: list[Token] = []
    for text in body:
        if text[0] == "#" and text not in arguments and text[1:]:
            raise MacroError(f"it has no argument {text}", via)
        result += arguments[text] if text in arguments else written((text,))
        if len(result) > _MOST_WRITTEN:
            break
    return result


def _fenced(macro: Definition, stream: Stream) -> tuple[str, ...]:
    """The body between its delimiters, sized as mathtools does."""
    assert macro.fence
    sizes: tuple[tuple[str, ...], ...] = ((), (), ())
    if stream.accept("*"):
        sizes = (r"\left",), (r"\middle",), (r"\right",)
    elif size := "".join(token.text for token in stream.optional() or []).strip():
        sizes = (f"{size}l",), (size,), (f"{size}r",)
    body = (part for text in macro.body for part in (sizes[1] if text == r"\delimsize" else (text,)))
    return (*sizes[0], *macro.fence[0], *body, *sizes[2], *macro.fence[1])


def _awaits_argument(done: list[Token]) -> bool:
    """Whether the next token is an argument by itself, as in x_\\model or \\frac1\\dk."""
    before = (token.text for token in reversed(done) if not token.text.isspace())
    last = next(before, "")
    if last in ("^", "_") or n_arguments(last):
        return True
    depth = int(last == "}")
    while depth and (text := next(before, "")):
        depth += (text == "}") - (text == "{")
    return n_arguments(next(before, "")) == 2


def n_arguments(command: str) -> int:
    """Of a built-in command."""
    name = canonical(command)
    if name == "textcolor":
        return 2
    takes_one = name in commands.ALPHABETS or name in commands.TEXT_STYLES
    return commands.ARITY.get(name, int(takes_one or name in ("bm", "operatorname", "ensuremath", "textsc")))
