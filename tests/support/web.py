"""Compares what Chromium shows of an SVG with the figure's PNG."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support.figures import EXAMPLES, output

DPI = 200
ALIKE = 75
"""The most `difference` that smoothing makes. One wrong letter makes twice as much."""
NONE = "theme={colors: {background: none}}"
in_browser = pytest.mark.needs("chromium", "chromedriver")


def example(name):
    (spec,) = [spec for spec in EXAMPLES if spec.stem == name]
    return spec


def png_of(drawn, engine="embedded", dpi=DPI):
    return Image.open(io.BytesIO(output(drawn, "png", engine, dpi)))


def laid_on(color, picture):
    return Image.alpha_composite(Image.new("RGBA", picture.size, color), picture.convert("RGBA"))


def elements(svg, tag="*"):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def lines_of(svg, is_seen=True):
    """The words of each `<text>`: of those that are drawn, or of those that lie unseen over outlines."""
    found = (text for text in elements(svg, "text") if (text.get("fill-opacity") != "0") == is_seen)
    return ["".join(text.itertext()) for text in found]
