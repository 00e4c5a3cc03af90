import numpy as np
import pytest

from attnfig.data.attention import Request, open_attention
from attnfig.errors import Mark, Problem, Report, Source


class Opener:
    """Opens data as a spec would, and keeps the notes."""

    mark = Mark(Source("spec.yaml", "data: x"), 1, 7)

    def __call__(self, source, **keys):
        report = Report()
        attention = open_attention(Request(source, self.mark, **keys), report)
        self.notes = [found.message for found in report.diagnostics]
        return attention

    def whole(self, source, **keys):
        """Every head, as layer, batch, head, query, key."""
        data = self(source, **keys)
        return np.array(
            [
                [[data.read(layer, head, b) for head in data.heads or [None]] for b in range(data.n_batches)]
                for layer in data.layers or [None]
            ]
        )

    def refusal(self, source, **keys):
        with pytest.raises(Problem) as caught:
            self.whole(source, **keys)
            self(source, **keys).tokens(0)
        assert caught.value.diagnostic.mark
        return caught.value.diagnostic.render("")


@pytest.fixture
def opened():
    return Opener()


@pytest.fixture
def weights():
    """Layer, batch, head, query, key, with no two numbers alike."""
    values = np.random.default_rng(0).random((3, 2, 4, 5, 5))
    return (values / values.sum(-1, keepdims=True)).astype(np.float32)


@pytest.fixture
def tokens():
    return ["[CLS]", "the", "Ġcafé", "the", "银"]


@pytest.fixture
def npz(tmp_path):
    def save(*unnamed, **named):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.npz"
        np.savez(path, *unnamed, **named)
        return path

    return save
