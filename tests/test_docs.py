import re

import pytest

from tests.support.figures import ROOT, draw

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_specs_draw_and_its_links_lead_somewhere(page, monkeypatch):
    monkeypatch.chdir(ROOT / "specs/data")
    text = page.read_text("utf-8")
    for spec in re.findall(r"```yaml\n(.*?)```", text, re.S):
        assert draw(spec).scene.items
    prose = re.sub(r"```.*?```|`.*?`", "", text, flags=re.S)
    for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', prose):
        assert (page.parent / target).exists(), target
