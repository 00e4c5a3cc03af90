"""Opens draw.io files in Chromium with mxGraph and MathJax, which are what draw.io draws with."""

import io
import re
import zlib
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from attnfig.backends.drawio.shapes import PIXELS_PER_UNIT
from attnfig.scene import Box, Point
from tests.support.browser import chromium, set_screen
from tests.support.tools import MXGRAPH, need

# MathJax has the parts that draw.io loads.
_PAGE = f"""<!doctype html><meta charset="utf-8">
<script>
  mxLoadResources = mxLoadStylesheets = false;
  MathJax = {{loader: {{load: ["output/svg", "input/tex", "input/asciimath", "ui/safe"]}}}};
</script>
<script src="{(MXGRAPH / "mxgraph/javascript/mxClient.min.js").absolute().as_uri()}"></script>
<script src="{(MXGRAPH / "mathjax/es5/startup.js").absolute().as_uri()}"></script>
<script src="{Path(__file__).with_suffix(".js").as_uri()}"></script>
<body style="margin: 0; overflow: hidden">"""


@contextmanager
def open_editor(folder):
    need("mxgraph")
    (folder / "page.html").write_text(_PAGE, "utf-8")
    with chromium(folder / "profile") as browser:
        browser.get((folder / "page.html").as_uri())
        yield Editor(browser)


class Editor:
    """Its answers are in the scene's units."""

    def __init__(self, browser):
        self.browser = browser

    def show(self, file):
        xml = file.decode()
        # Stencils inside a style are draw.io's own addition to mxGraph.
        stencils = {
            found[0]: unquote(zlib.decompress(b64decode(found[1]), -zlib.MAX_WBITS))
            for found in re.finditer(r"(?<=shape=)stencil\((.*?)\)", xml)
        }
        self.browser.execute_script("return show(...arguments)", xml, stencils)

    def cells(self):
        return self._by_id(self.browser.execute_script("return cells()"))

    def dragged(self, id, dx, dy):
        shift = (dx * PIXELS_PER_UNIT, dy * PIXELS_PER_UNIT)
        return self._by_id(self.browser.execute_script("return dragged(...arguments)", id, *shift))

    def labels(self):
        found = self.browser.execute_script("return labels()")
        return [
            one | {"box": Box(*_units(one["box"])), "start": Point(*_units(one["start"]))} for one in found
        ]

    def picture_without_labels(self, width, height):
        set_screen(self.browser, width, height)
        self.browser.execute_script("hideLabels()")
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")

    def _by_id(self, cells):
        for cell in cells:
            cell["box"] = Box(*_units(cell["box"]))
            cell["points"] = [Point(*_units(point)) for point in cell["points"] or ()]
        return {cell["id"]: cell for cell in cells}


def _units(pixels):
    return [length / PIXELS_PER_UNIT for length in pixels]
