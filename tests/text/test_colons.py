"""The centered colons of mathtools."""

import json

import numpy as np
import pytest

from tests.support import pdfs
from tests.support.figures import draw, output, words

SIGNS = {
    "vcentcolon": "∶", "dblcolon": "∷", "coloneqq": "≔", "coloneq": "≔", "Coloneqq": "⩴", "Coloneq": "⩴",
    "eqqcolon": "≕", "eqcolon": "≕", "Eqqcolon": "=∷", "Eqcolon": "=∷", "colonapprox": "∶≈",
    "Colonapprox": "∷≈", "approxcolon": "≈∶", "Approxcolon": "≈∷", "colonsim": "∶∼", "Colonsim": "∷∼",
    "simcolon": "∼∶", "Simcolon": "∼∷", "colondash": "∶−", "Colondash": "∷−", "dashcolon": "−∶",
    "Dashcolon": "−∷", "ordinarycolon": ":",
}  # fmt: skip
ENGINES = ["embedded", pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex"))]


def figure(formula, **keys):
    return draw(json.dumps({"kind": "flow", "stack": [{"text": f"${formula}$"}], **keys}))


@pytest.mark.parametrize("name", SIGNS)
def test_each_sign_works_in_a_label_and_in_a_macro_with_tikz_alone(name):
    typed, defined = figure(rf"a \{name} b"), figure(r"a \sign b", macros={"sign": "\\" + name})
    assert words(typed)[0].replace(" ", "") == f"a{SIGNS[name]}b"
    assert words(defined) == words(typed)
    assert r"% Needs \usepackage{tikz} " in output(typed, "tikz").decode()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_colon_is_centered_on_the_equals_sign(engine):
    def offset(colon):
        """In points, from the middle of the colon to that of the equals sign."""
        ink = np.array(pdfs.image(output(figure(colon + r"\quad="), "png", engine, 1440)).convert("L")) < 128
        columns = np.flatnonzero(ink.any(axis=0))
        halves = np.split(ink, [columns[np.diff(columns).argmax()] + 2], axis=1)
        left, right = (np.flatnonzero(half.any(axis=1))[[0, -1]].mean() for half in halves)
        return abs(left - right) / 20

    assert offset(r"\vcentcolon") < 0.1
    assert offset(r"\dblcolon") < 0.1
    assert offset(":") > 0.2
