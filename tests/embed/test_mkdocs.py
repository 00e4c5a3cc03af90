import re
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.documents import (
    FLOW,
    HEATMAP,
    MARKUP,
    MISTAKE,
    TOO_WIDE,
    as_on_windows,
    fence,
    held_svgs,
    places,
    run,
    svg_of,
    tags,
    write,
    write_data,
)
from tests.support.processes import until

pytestmark = pytest.mark.slow
MKDOCS, CONFIG = [sys.executable, "-m", "mkdocs"], "site_name: A\nplugins: [attnfig]\n"


@pytest.fixture
def docs(tmp_path):
    write(tmp_path / "my site/mkdocs.yml", CONFIG)
    return tmp_path / "my site/docs"


@pytest.fixture
def build(tmp_path):
    return lambda *options: run(*MKDOCS, "build", "-f", "my site/mkdocs.yml", *options, cwd=tmp_path)


def test_a_page_holds_each_figure_with_its_options(build, docs):
    described = f"{HEATMAP}alt: '{MARKUP}'\n"
    labeled = '{.attnfig .wide #fig-a caption="a <b> c" alt="A block" width="50%"}'
    write_data(docs / "part", "x")
    write(
        docs / "part/a.md",
        f"[It](#fig-a)\n\n{fence(FLOW, labeled)}- An item\n\n{fence(described, indent='    ')}",
    )
    result = build("--strict")
    assert result.returncode == 0
    assert "a.md:12:11: note: assumed" in result.stderr
    html = (docs.parent / "site/part/a/index.html").read_text("utf-8")
    assert held_svgs(html) == [svg_of(spec, docs / "part") for spec in (FLOW, described)]
    first, second = tags(html, "img")
    assert (first["alt"], first["style"], second["alt"]) == ("A block", "width: 50%", MARKUP)
    assert tags(html, "figure") == [{"id": "fig-a", "class": "attnfig wide"}, {"class": "attnfig"}]
    assert "<figcaption>a &lt;b&gt; c</figcaption>" in html
    assert re.search("An item</p>\\s*<figure", html)


def test_the_sites_own_fences_stay(build, docs):
    own = "markdown_extensions:\n- pymdownx.superfences:\n    custom_fences: [{name: mine, class: kept}]\n"
    write(docs.parent / "mkdocs.yml", CONFIG + own)
    write(docs / "index.md", fence(FLOW) + fence("text\n", "mine"))
    assert build().returncode == 0
    html = (docs.parent / "site/index.html").read_text("utf-8")
    assert (len(held_svgs(html)), tags(html, "pre")) == (1, [{"class": "kept"}])


def test_every_error_is_at_its_own_line_and_fails_the_build(build, docs):
    quoted = f"---\ntitle: A\n---\n\n````markdown\n{fence(MISTAKE)}````\n\n{fence(MISTAKE, 'yaml')}"
    text = (
        f"{quoted}{fence(MISTAKE)}- An item\n\n{fence(MISTAKE, indent='    ')}{fence(MISTAKE, indent='> ')}"
    )
    write(docs / "a.md", as_on_windows(text))
    write(docs / "b.md", fence(FLOW, 'attnfig captoin="A" width="1; color: red"'))
    result = build()
    assert result.returncode == 1
    assert re.findall(r"a.md:(\d+:\d+): error", result.stderr) == places(text, "titel")[2:]
    assert 'b.md:2:1: error: the fence has no option "captoin"' in result.stderr
    assert 'b.md:2:1: error: "1; color: red" is not a width' in result.stderr


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (fence(TOO_WIDE), "a.md:3:8: warning: the figure needs"),
        (fence(FLOW, "attnfig width=50%"), "a.md:1: warning: this fence was not drawn"),
    ],
    ids=["spec", "fence"],
)
def test_a_warning_fails_only_a_strict_build(build, docs, block, message):
    write(docs / "a.md", block)
    result = build()
    assert message in result.stderr
    assert (result.returncode, build("--strict").returncode) == (0, 1)


def test_the_plugin_says_what_to_install(build, docs, tmp_path):
    write(docs / "index.md", fence(FLOW))
    # Python looks in the current folder first, so this hides the real package.
    write(tmp_path / "pymdownx.py", "")
    result = build()
    assert result.returncode == 1
    assert "pip install pymdown-extensions" in result.stderr


def test_serve_follows_files_outside_the_docs(docs, tmp_path):
    data, scratch = tmp_path / "data", tmp_path / "scratch"
    write(docs / "index.md", fence("extends: ../../specs/base.yaml\n"))
    base = write(tmp_path / "specs/base.yaml", FLOW)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def wait_for(spec):
        expected = [svg_of(spec, scratch)]

        def is_shown():
            assert server.poll() is None
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"http://{address}", timeout=5) as page,
            ):
                return held_svgs(page.read().decode()) == expected

        until(is_shown)

    with subprocess.Popen([*MKDOCS, "serve", "--livereload", "-a", address], cwd=docs.parent) as server:
        try:
            wait_for(FLOW)
            for token in "xy":
                write_data(data, token)
                write_data(scratch, token)
                if token == "x":
                    write(base, HEATMAP.replace("my data", "../data/my data"))
                wait_for(HEATMAP)
        finally:
            server.terminate()
