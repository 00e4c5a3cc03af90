"""Finds the tokens that a data file holds beside its weights, and reads files of tokens."""

from __future__ import annotations

from pathlib import Path

from attnfig.data.contents import TOKEN_NAMES, Contents, beside, last_part, open_contents, words
from attnfig.data.readers import first_bytes
from attnfig.data.readers.base import reading
from attnfig.data.readers.files import DataFile
from attnfig.errors import Mark, Problem

# Sides are named as in translation, or as in a table. bertviz has "left_text" and "right_text".
_TARGET, _SOURCE = {"target", "tgt", "trg", "decoder", "output"}, {"source", "src", "encoder", "input"}
_ROW, _COLUMN = {"row", "rows", "index"}, {"column", "columns", "col", "cols", "header"}
_QUERY = {"query", "queries", "q", "left", *_TARGET, *_ROW}
_KEY = {"key", "keys", "k", "right", *_SOURCE, *_COLUMN}
_TOKEN = {"token", "tokens", "toks", "word", "words", "labels", "pieces", "subwords", "wordpieces"}
_FILLER = {"str", "strs", "strings", "text", "list", "raw", "arr", "batch", "sentence"}


def find_tokens(
    contents: Contents, array: str, shape: tuple[int, int], has_query_axis: bool
) -> tuple[str | None, str | None]:
    """The names of the queries' and the keys' tokens, where that is plain. Their counts may be wrong."""
    names = _nearest(contents, array)
    for name in contents.skipped:
        # Without this, the figure would go on with positions in place of the tokens.
        last = last_part(name)
        if not names and name in beside(array, last) and last in TOKEN_NAMES:
            contents.refuse_skipped(name)
    roles = {name: words(last_part(name)) - _TOKEN - _FILLER for name in names}

    def only(found: list[str], count: int) -> str | None:
        if len(found) > 1:
            found = [name for name in found if _fits(contents, name, count)]
        if len(found) > 1:
            found = [name for name in found if last_part(name) in ("tokens", "queries", "keys")] or found
        are_alike = all(contents.tokens[name] == contents.tokens[found[0]] for name in found)
        return found[0] if found and are_alike else None

    for_queries = [name for name, role in roles.items() if role and role <= _QUERY]
    for_keys = [name for name, role in roles.items() if role and role <= _KEY]
    for_both = [name for name, role in roles.items() if not role]
    n_queries, n_keys = shape
    kind = words(array)
    is_encoder, is_decoder = bool(kind & {"encoder", "enc"}), bool(kind & {"decoder", "dec"})
    is_cross = "cross" in kind or (is_encoder and is_decoder)
    if not is_cross and (is_encoder or is_decoder):
        inputs = [name for name, role in roles.items() if role == {"decoder", "input"}]
        own = only((for_keys if is_encoder else inputs or for_queries) or for_both, n_keys)
        if own and n_queries == n_keys:
            return own, own
    queries, keys = only(for_queries, n_queries), only(for_keys, n_keys)
    if not has_query_axis:
        return None, keys or only(for_both, n_keys)
    if queries and keys:
        is_unclear = "self" in kind and contents.tokens[queries] != contents.tokens[keys]
        return (None, None) if is_unclear else (queries, keys)
    if n_queries != n_keys:
        shared = only(for_both, n_keys) or only(for_both, n_queries)
        if shared and _fits(contents, shared, n_queries):
            return queries or shared, keys
        return queries, keys or shared
    if is_cross:
        return queries, keys
    shared = only(for_both, n_keys)
    if not shared and len(names) == 1:
        shared = queries or keys
    return queries or shared, keys or shared


def _fits(contents: Contents, name: str, count: int) -> bool:
    return max(map(len, contents.tokens[name])) == count


def _nearest(contents: Contents, array: str) -> list[str]:
    """The lists of tokens in the innermost mapping that holds both the array and any such list."""
    known = _QUERY | _KEY | _TOKEN | _FILLER
    names = [name for name in contents.tokens if words(last_part(name)) <= known]
    for prefix in beside(array, ""):
        if found := [name for name in names if name.startswith(prefix) and "." not in name[len(prefix) :]]:
            return found
    # A mapping such as "meta" may hold them, but not one that has weights of its own.
    taken = {name.partition(".")[0] for name, found in contents.arrays.items() if len(found.shape) > 1}
    return [name for name in names if name.partition(".")[0] not in taken]


def read_token_file(path: Path, mark: Mark | None) -> list[str]:
    """One token to a line, a list as JSON or Python writes it, or an array of strings."""
    from attnfig.data.readers.text import parse_list, read_text

    with reading(str(path), mark):
        is_array = first_bytes(path).startswith((b"\x93NUMPY", b"PK\x03\x04"))
    if is_array or path.suffix.lower() == ".json":
        return _one_list(open_contents(path, mark), mark)
    with reading(str(path), mark), DataFile(path).unchanged():
        text = read_text(path)
        lines = text.rstrip("\n").split("\n")
        if listed := parse_list(text):
            contents = Contents(path.name, listed)
            if contents.tokens:
                return _one_list(contents, mark)
        if lines == [""]:
            raise Problem("it holds no tokens")
        return lines


def _one_list(contents: Contents, mark: Mark | None) -> list[str]:
    lists = contents.tokens.get("tokens") or [one for found in contents.tokens.values() for one in found]
    if not lists:
        contents.refuse_any_skipped(mark)
        hint = "save the tokens as strings, not as ids: tokenizer.convert_ids_to_tokens gives them"
        raise Problem(f"there is no list of tokens in {contents.name}", mark, hint)
    if len(lists) > 1:
        hint = "save one list to a file, or keep them in the data file and give `tokens: {array: NAME}`"
        raise Problem(f"there are {len(lists)} lists of tokens in {contents.name}", mark, hint)
    return lists[0]
