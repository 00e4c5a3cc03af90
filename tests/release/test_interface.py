"""All that a release offered is still there. Mend the code, never a record."""

import json
import re

import pytest

from attnfig.backends.formats import SUFFIXES
from tests.release import interface
from tests.support.tools import need

RECORDS = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(interface.HERE.glob("*.json"))}


@pytest.fixture(
    params=[(release, name) for release in RECORDS for name in RECORDS[release]["examples"]], ids="-".join
)
def example(request, tmp_path):
    release, name = request.param
    files = RECORDS[release]["files"]
    if re.search("[\u4e00-\u9fff]|_zh", files[name]):
        need("cjk")
    interface.lay_out_specs(files, tmp_path)
    return tmp_path / name, RECORDS[release]["examples"][name]


def test_the_first_release_is_on_record():
    assert len(RECORDS["0beedab"]["examples"]) == 100


@pytest.mark.parametrize("release", RECORDS)
def test_flags_and_python_calls(release):
    assert set(RECORDS[release]["flags"]) - set(interface.flags()) == set()
    assert set(RECORDS[release]["calls"]) - set(interface.calls()) == set()


@pytest.mark.parametrize("release", RECORDS)
def test_each_format_has_its_name(release, tmp_path):
    formats = dict(line.split()[1:] for line in RECORDS[release]["flags"] if line.startswith("format "))
    assert formats.items() <= SUFFIXES.items()
    (tmp_path / "a.yaml").write_text("kind: vector-field\nvectors: [[0, 1]]\nview: arrows")
    names = interface.outputs(tmp_path / "a.yaml", tmp_path / "out", ",".join(formats))
    assert names == sorted(f"a{suffix}" for suffix in formats.values())


@pytest.mark.slow
def test_output_names_node_names_and_numbers(example, tmp_path):
    spec, released = example
    assert set(released["outputs"]) - set(interface.outputs(spec, tmp_path / "out")) == set()
    assert set(released["nodes"]) - set(interface.node_names(tmp_path / f"out/{spec.stem}.tikz")) == set()
    tables = interface.fingerprints(tmp_path / f"out/{spec.stem}.numbers.json")
    for name, (layout, *sums) in released["numbers"].items():
        assert tables[name][0] == layout, name
        assert tables[name][1:] == pytest.approx(sums, rel=1e-6, abs=1e-6), name


@pytest.mark.slow
def test_ids(example):
    spec, released = example
    overrides = ["--set", f"emphasize={json.dumps(released['ids'])}"]
    if released["ids to reveal"]:
        overrides += ["--set", f"reveal={json.dumps([released['ids to reveal']])}"]
    result = interface.run("check", spec, *overrides)
    assert result.exit_code == 0, result.output
