"""Specs and helpers for the tests of embedding."""

import base64
import re
import subprocess
import textwrap
from html.parser import HTMLParser

import attnfig
from tests.support.figures import ROOT
from tests.support.processes import PATIENCE

FLOW = "kind: flow\nstack: [{block: Softmax}]\n"
HEATMAP = "kind: heatmap\ndata: my data.csv\n"
TOO_WIDE = "kind: flow\nwidth: 1cm\nstack: [{block: Incomprehensibilities}]\n"
MISTAKE = "kind: flow\nstack: [{block: A}]\ntitel: B\n"
MARKUP = '"><script>x</script> & *y* \\z'
"""Text that has to stay text."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_data(folder, token):
    return write(folder / "my data.csv", f",{token},b\n{token},0.9,0.1\nb,0.3,0.7\n")


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def fence(spec, info="attnfig", indent=""):
    return textwrap.indent(f"```{info}\n{spec}```\n", indent) + "\n"


def places(text, word):
    """As LINE:COLUMN."""
    lines = enumerate(text.split("\n"), 1)
    return [f"{number}:{line.index(word) + 1}" for number, line in lines if word in line]


def svg_of(spec, folder):
    """What the spec gives as a file of its own."""
    return attnfig.figure(write(folder / "alone.yaml", spec)).save(folder / "alone.svg").read_bytes()


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=PATIENCE)
    assert "traceback" not in result.stderr.lower(), result.stderr
    return result


def tags(html, name):
    """The attributes of each such element."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tag == name and found.append(dict(attributes))
    parser.feed(html)
    return found


def held_svgs(html):
    return [base64.b64decode(data) for data in re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', html)]


def embedding_examples():
    """The blocks of the page on embedding, by language."""
    page = (ROOT / "docs/embedding.md").read_text("utf-8")
    blocks = re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", page, re.M | re.S)
    examples = {language: text for _, language, text in blocks}
    assert len(examples) == len(blocks)
    return examples
