"""A figure as pixels, looked up by the coordinates of its scene."""

import math

import numpy as np
import pypdfium2

from attnfig.renderer import Drawn
from attnfig.scene import Box, Point
from tests.support.figures import draw, output, shapes, texts

_SCALE = 6


class Picture:
    def __init__(self, spec, engine="embedded", *overrides):
        """`spec` may also be a figure that is drawn already, such as a frame."""
        self.drawn = spec if isinstance(spec, Drawn) else draw(spec, *overrides)
        self.pdf, self.shapes = output(self.drawn, "pdf", engine), shapes(self.drawn)
        with pypdfium2.PdfDocument(self.pdf) as document:
            self.pixels = np.asarray(document[0].render(scale=_SCALE).to_pil().convert("RGB"), float)

    def patch(self, box):
        left, top, right, bottom = (round(edge * self.drawn.scene.unit * _SCALE) for edge in box)
        return self.pixels[top : bottom + 1, left : right + 1].reshape(-1, 3)

    def color(self, x, y):
        return self.patch(Box.through(Point(x, y)))[0]

    def ink(self, box):
        return 255 - self.patch(box).mean()

    def label(self, words):
        (text,) = [text for text in texts(self.drawn) if text.plain() == words]
        return text.box.center

    def bar_color(self, tick):
        """Level with a tick's label, and just inside the bar's outline at its ends."""
        bar, at = self.shapes["color-bar"].box.grown(-0.9), self.label(tick)
        if bar.height > bar.width:
            return self.color(bar.center.x, min(max(at.y, bar.top), bar.bottom))
        return self.color(min(max(at.x, bar.left), bar.right), bar.center.y)


def same(one, other):
    """A bar has 64 steps, so its color at a tick is that of a value close by."""
    return math.dist(one, other) < 14
