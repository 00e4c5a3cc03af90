"""Sentences as tokens, and tokens as ids."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.data.tokens import is_padding
from attnfig.diagrams.embedding.model import Embedding
from attnfig.diagrams.worked.inputs import Inputs
from attnfig.errors import Problem, choices_hint
from attnfig.spec.nodes import mark_of

_PAD = "[PAD]"


class Sentences(NamedTuple):
    vocabulary: list[str]
    ids: list[list[int]]
    pad: int | None
    """The id that fills the shorter ones."""


def read_sentences(spec: Embedding, inputs: Inputs) -> Sentences:
    """Text is split at Unicode's word boundaries. A token keeps its letter case."""
    split = [one if isinstance(one, list) else _words(str(one)) for one in spec.sentences]
    used = {token for tokens in split for token in tokens}
    vocabulary = [*map(str, spec.vocabulary or sorted(used, key=lambda token: (token.casefold(), token)))]
    needs_pad = len(set(map(len, split))) > 1
    if needs_pad and not any(map(is_padding, vocabulary)):
        if spec.vocabulary:
            hint = f"add '{_PAD}' to it, or make the sentences equally long"
            raise Problem("the vocabulary has no token to pad with", spec.location_of("vocabulary"), hint)
        vocabulary.insert(0, _PAD)
    ids: dict[str, int] = {}
    for id, token in enumerate(vocabulary):
        if ids.setdefault(token, id) != id:
            raise Problem(f'"{token}" is in the vocabulary twice', spec.location_of("vocabulary"))
    for sentence, tokens in zip(spec.sentences, split, strict=True):
        for token in tokens:
            if token not in ids:
                mark = mark_of(token) or mark_of(sentence)
                raise Problem(f'"{token}" is not in the vocabulary', mark, choices_hint(token, ids, "tokens"))
    with_pad = f", with {_PAD}" if needs_pad and not spec.vocabulary else ""
    source = f"the vocabulary has {{}} tokens{with_pad}"
    inputs.state("vocabulary", len(ids), source, spec.location_of("vocabulary"))
    pad = next((id for token, id in ids.items() if is_padding(token)), None)
    return Sentences(vocabulary, [[ids[token] for token in tokens] for tokens in split], pad)


def _words(sentence: str) -> list[str]:
    """Plain words need no tables of Unicode, which take long to load."""
    if sentence.isascii() and sentence.replace(" ", "").isalnum():
        return sentence.split()
    from uniseg.wordbreak import words

    return [word for word in words(sentence) if word.strip()]
