"""No edit is accepted and ignored: it changes the pixels, or a warning names the part and the key."""

import random
from functools import cache

import pytest

from attnfig.diagrams import KINDS, load_kind
from attnfig.diagrams.flow.model import FlowFigure
from attnfig.layout.frame import Frame, is_public
from attnfig.spec.flow_edit import FlowEdit
from attnfig.spec.looks import Edit
from tests.support.figures import attempt, draw, output, starter_keys, tree

pytestmark = pytest.mark.slow

VALUES = {
    "label": ["Z"],
    "fill": ["#ff00aa"],
    "nudge": [["1mm", "1mm"]],
    "subtitle": ["Z"],
    "role": ["query", "key"],
    "before": [{"block": "Z"}],
    "after": [{"block": "Z"}],
    "remove": [True],
}
LOOKS = {
    "style": ["loud"],
    "color": ["#aa0055"],
    "outline": ["#ff00aa"],
    "dashed": [True, False],
    "bold": [True],
    "faded": [True],
    "thickness": ["1mm"],
    "pattern": ["hatch"],
    "form": ["narrowing", "pill"],
    "width": ["4cm"],
    "height": ["4cm"],
    "badge": ["frozen"],
}
"""A part may have one of a key's values already, so it is enough that any of them takes effect."""
CASES = [
    (kind, key)
    for kind in KINDS
    for key in (FlowEdit if issubclass(load_kind(kind).model, FlowFigure) else Edit).keys()  # noqa: SIM118
]


def members_of(frame):
    for item in (item for item in frame.items if isinstance(item, Frame)):
        yield from [item.id] if is_public(item.id) else members_of(item)


def names_in(drawn):
    """Every id, and the first cell and a run of cells of each part that has them."""
    for id, frames in tree(drawn).parts().items():
        if not is_public(id):
            continue
        yield id
        if lattice := next((frame.lattice for frame in frames if frame.lattice), None):
            yield f"{id}.0.0"
            yield f"{id}.0-{min(len(lattice.ys) - 2, 1)}.0-{min(len(lattice.xs) - 2, 1)}"
        else:
            members = {member for frame in frames for member in members_of(frame)}
            yield from [f"{id}.0", f"{id}.0-1"][: len(members)]


def pixels(drawn):
    return output(drawn, "png", dpi=72)


def bare(kind):
    """A note or an emphasis on a part that is removed would be an error of its own."""
    return {
        key: value
        for key, value in starter_keys(kind).items()
        if key not in ("callouts", "emphasize", "edit")
    } | {"styles": {"loud": {"fill": "#ff00aa"}}}


@cache
def unedited(kind, name):
    """A cell that is named is drawn apart, which may shift the gray of a pixel at its edge."""
    drawn = draw(bare(kind) | ({"edit": {name: {}}} if name else {}))
    return drawn, pixels(drawn)


@pytest.mark.parametrize(("kind", "key"), CASES)
def test_an_edit_takes_effect_or_warns(kind, key):
    faults = []
    parts = [*dict.fromkeys(names_in(unedited(kind, None)[0]))]
    # One pass gives all the looks, so each is tried on a few of a kind's parts.
    for name in random.Random(kind + key).sample(parts, min(2, len(parts))) if key in LOOKS else parts:
        plain, before = unedited(kind, name if "." in name else None)
        for value in (VALUES | LOOKS)[key]:
            drawn, report = attempt(bare(kind) | {"edit": {name: {key: value}}})
            said = [one.message for one in report.diagnostics if one.severity != "note"]
            # A panel's warning has the name that the part has in that panel.
            names = (f'"{name}"', f'"{name.partition("/")[2]}"')
            is_refused = any(one.startswith(names) and f'"{key}" changes nothing' in one for one in said)
            has_changed = drawn and drawn.scene != plain.scene and pixels(drawn) != before
            if drawn and is_refused != has_changed:
                break
        else:
            faults.append((name, "changed" if has_changed else "unchanged", said))
    assert not faults, "\n".join(map(str, faults))
