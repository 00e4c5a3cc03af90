"""Colors with different meanings stay apart, also for a reader who lacks the cones for green."""

from itertools import combinations, product

import pytest
from coloraide import Color

from attnfig.scene import Color as Paint
from attnfig.themes import Theme

ROLES = ("query", "key", "value")
pytestmark = [
    pytest.mark.parametrize(
        "theme", [Theme("paper"), Theme("slides"), Theme("dark")], ids=["paper", "slides", "dark"]
    ),
    pytest.mark.parametrize("vision", ["normal", "deutan"]),
]


def least_difference(pairs, vision):
    """In CIEDE2000, where about 2 can just be seen, and 10 is plain at a glance."""

    def seen(color):
        return Color(color.hex) if vision == "normal" else Color(color.hex).filter(vision)

    return min(seen(one).delta_e(seen(other), method="2000") for one, other in pairs)


def test_the_lines_of_query_key_and_value(theme, vision):
    assert least_difference(combinations(map(theme.edge, ROLES), 2), vision) >= 20


def test_the_fills_of_query_key_and_value(theme, vision):
    assert least_difference(combinations(map(theme.fill, ROLES), 2), vision) >= 12


def test_attention_feed_forward_and_norm(theme, vision):
    assert least_difference(combinations(map(theme.fill, ("attention", "ffn", "norm")), 2), vision) >= 12


def test_the_colors_of_eight_heads(theme, vision):
    assert least_difference(combinations((theme.series(n).stroke for n in range(8)), 2), vision) >= 12


def test_no_head_has_the_color_of_a_role(theme, vision):
    pairs = product((theme.series(n).stroke for n in range(8)), map(theme.edge, ROLES))
    assert least_difference(pairs, vision) >= (12 if vision == "normal" else 5)


def test_the_two_signs_of_a_scale(theme, vision):
    for name in ("diverging", "signed"):
        ramp = [Paint("", hex) for hex in theme.ramps[name]]
        assert least_difference(zip(ramp[:3], ramp[:3:-1], strict=True), vision) >= 12
