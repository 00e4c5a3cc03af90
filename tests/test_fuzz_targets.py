"""The fuzzers run outside CI, so this keeps their targets in step with the product."""

import importlib
from itertools import islice

import pytest

from tests.support.figures import ROOT


@pytest.mark.parametrize("module", ["texts", "figures"])
def test_the_targets_run_on_their_seeds(module, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "fuzz")
    for name, target in importlib.import_module(module).TARGETS.items():
        seeds = [*islice(target.seeds(), 20)]
        assert seeds, name
        for seed in seeds:
            target.run(seed, tmp_path)
