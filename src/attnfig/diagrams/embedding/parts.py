"""The sections of an embedding figure, and the matrices in them."""

from __future__ import annotations

import numpy as np

from attnfig.compute import seeded
from attnfig.compute.attention import softmax_rows
from attnfig.compute.encoding import sinusoidal
from attnfig.compute.scale import Matrix
from attnfig.data.tokens import visible
from attnfig.diagrams.embedding.model import Embedding
from attnfig.diagrams.embedding.vocabulary import Sentences
from attnfig.diagrams.worked.inputs import ONE, Inputs, as_input, check_amount
from attnfig.errors import Problem
from attnfig.layout.elements.sheet.terms import Block, Dimension, Region, Section, Tint, Words, arrow
from attnfig.text.label import literal

_ONE, _BLANK, _PICKED = Dimension(1), Tint("block", 0), Tint("embedding", stands_out=True)
_MOST_TOKENS, _MOST_IDS = 12, 20


class Sections:
    def __init__(self, spec: Embedding, sentences: Sentences, inputs: Inputs) -> None:
        self.spec, self.sentences, self.inputs = spec, sentences, inputs
        self.matrices: list[Block] = []
        inputs.state("d_model", spec.d_model, "d_model is {}", spec.location_of("d_model"))
        inputs.fit(E=("vocabulary", "d_model"), P=("positions", "d_model"), vector=(ONE, "d_model"))
        self._names, self._first = [*map(visible, sentences.vocabulary)], sentences.ids[0]
        self._longest, d_model = max(map(len, sentences.ids)), inputs.settle("d_model", 4)
        n_ids = len(self._names)
        n_numbers = d_model * (n_ids + len(sentences.ids) * self._longest) + n_ids * self._longest
        check_amount(n_numbers, spec.mark, "use a smaller d_model or vocabulary")
        self._table = inputs.get("E", (n_ids, d_model), seeded.vectors)
        if not spec.E and sentences.pad is not None:
            self._table[sentences.pad] = 0
        self._encoding = self._position_rows(d_model)
        self._features = Dimension(d_model)
        self._tokens = Dimension(len(self._first), [self._names[id] for id in self._first], (), _MOST_TOKENS)
        self._ids = Dimension(n_ids, self._names, tuple(self._first[:_MOST_TOKENS]), _MOST_IDS)
        vectors = self._table[self._first]
        self._vectors = self._kept(as_input(self._block("embeddings", "embeddings", self._tokens, vectors)))
        self._x = vectors + self._encoding[: len(self._first)]

    def _position_rows(self, d_model: int) -> Matrix:
        spec = self.spec
        self._kind = spec.encoding or ("learned" if spec.P else "sinusoidal")
        if spec.P and self._kind != "learned":
            message = f'"P" is for learned positions, and the encoding is {self._kind}'
            raise Problem(message, spec.location_of("P"))
        if self._kind != "learned":
            return sinusoidal(self._longest, d_model) * (self._kind == "sinusoidal")
        rows = self.inputs.get("P", (self._longest, d_model), seeded.vectors)
        if len(rows) < self._longest:
            message = f"{self.inputs.source_of('positions')} and a sentence has {self._longest} tokens"
            hint = "give P a row for each position"
            raise Problem(f"the shapes do not fit: {message}", spec.location_of("P"), hint)
        return rows[: self._longest]

    def _block(self, id: str, name: str, rows: Dimension, values: Matrix, paint: str = "embedding") -> Block:
        """A matrix whose rows are vectors of the model's width."""
        return Block(id, name, rows, self._features, values, paint)

    def _kept(self, block: Block) -> Block:
        self.matrices.append(block)
        return block

    def tokens(self) -> Section:
        sentence, rows = self.spec.sentences[0], self._tokens._replace(labels=None)
        tokens = Block("tokens", "tokens", rows, _ONE, words=self._tokens.labels, shows_shape=False)
        ids = Block("ids", "ids", self._tokens, _ONE, np.array([self._first], float).T, is_literal=True)
        lookup = tokens, arrow("look up"), self._kept(ids)._replace(rows=rows, shows_shape=False)
        if isinstance(sentence, list):
            return Section("Tokens and their ids", [[*lookup]])
        text = Words("text", literal(f"“{' '.join(sentence.split())}”"[:2000]))
        return Section("From text to ids", [[text, arrow("split"), *lookup]])

    def lookup(self) -> Section:
        hot = np.zeros((len(self._first), self._ids.length))
        hot[range(len(hot)), self._first] = 1
        used, numbers = set(self._first), [*map(str, range(self._ids.length))]
        one_hot = self._kept(Block("one-hot", "one-hot rows", self._tokens, self._ids, hot, is_literal=True))
        table = self._kept(as_input(self._block("E", "$E$", self._ids, self._table)))
        one_hot = one_hot._replace(
            is_sparse=True,
            columns=self._ids._replace(labels=numbers),
            tint=lambda row, column: _PICKED if hot[row, column] else _BLANK,
        )
        table = table._replace(
            rows=self._ids._replace(labels=[f"{name}: {id}" for id, name in enumerate(self._names)]),
            tint=lambda row, _: _PICKED if row in used else Tint("embedding", 0),
            outlined=Region(used),
        )
        equation = one_hot.times(table, gives=self._vectors)
        return Section("Each id picks a row of the embedding matrix", [equation])

    def positions(self) -> Section | None:
        x = self._kept(self._vectors._replace(id="X", name="$X$", values=self._x, given_decimals=None))
        if self._kind == "none":
            return None
        rows, name = self._tokens, f"{self._kind} positions"
        encoding = self._kept(self._block("encoding", name, rows, self._encoding[: rows.length], "block"))
        encoding = as_input(encoding) if self._kind == "learned" else encoding
        return Section("Positions are added", [self._vectors.plus(encoding, gives=x)])

    def batch(self) -> Section:
        lists, pad = self.sentences.ids, self.sentences.pad or 0
        padded = np.array([[*ids, *[pad] * (self._longest - len(ids))] for ids in lists])
        positions = Dimension(self._longest, most=_MOST_TOKENS, first=0)
        for number, row in enumerate(padded):
            rows = positions._replace(labels=[self._names[id] for id in row])
            self._kept(self._block(f"batch/{number}", "", rows, self._table[row] + self._encoding))
        front = self.matrices[-len(lists)]._replace(id="batch", name="batch", depth=len(lists))
        front = front._replace(tint=lambda row, _: Tint("embedding", row < len(lists[0])))
        sentences = Dimension(len(lists), nouns=("sentence", "sentences"), first=0)
        columns = positions._replace(nouns=("position", "positions"))
        is_padded = any(len(one) < self._longest for one in lists)
        name, real = f"ids, padded with {pad}" if is_padded else "ids", Tint("block", stands_out=is_padded)
        ids = self._kept(Block("batch-ids", name, sentences, columns, padded.astype(float), is_literal=True))
        ids = ids._replace(tint=lambda row, n: real if n < len(lists[row]) else _BLANK)
        heading = "A batch is padded to one length, and stacked" if is_padded else "A batch is stacked"
        steps = arrow("embed", *["add positions"] * (self._kind != "none"))
        return Section(heading, [[ids, steps, front]])

    def unembed(self) -> Section:
        """With the embedding matrix again, as in a model with tied weights."""
        vector = self.inputs.given.get("vector", self._x[-1:])
        logits = vector @ self._table.T
        probabilities = softmax_rows(logits)
        ranked = [int(id) for id in np.argsort(-logits[0], kind="stable")[:3]]
        ids, best = self._ids._replace(keep=tuple(ranked)), Region(columns=range(ranked[0], ranked[0] + 1))
        h = self._kept(self._block("vector", "", _ONE, vector, "block"))
        h = as_input(h) if self.spec.vector else h
        scores = self._kept(Block("logits", "", _ONE, ids, logits, quantity="logit"))
        shares = self._kept(Block("probabilities", "", _ONE, ids, probabilities, "softmax", outlined=best))
        table = as_input(self._block("E", "$E$", ids, self._table))
        product = table.times(h.transposed("$h$"), gives=scores.transposed("logits"))
        shares = shares._replace(is_weights=True, quantity="probability").transposed("probabilities")
        return Section("From a vector back to the vocabulary", [[*product, arrow("softmax"), shares]])
