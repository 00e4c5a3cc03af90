"""The first frame of each id, from the groups that name it or something that holds it."""

from __future__ import annotations

from attnfig.layout.context import Drawing
from attnfig.scene import Grid, Picture, Shape, leaves


def revealable_ids(drawing: Drawing) -> dict[str, None]:
    """Some parts have no shape to edit or point at, and can still be revealed."""
    names = [
        *(part.owner for part in leaves(drawing.items)),
        *(name for leaders in drawing.follows.values() for name in leaders),
        *(name for group in drawing.order for name in group),
    ]
    return drawing.ids() | {name: None for name in names if name and "#" not in name and " " not in name}


class Timetable:
    def __init__(self, drawing: Drawing) -> None:
        self.members, self.follows, self.shapes = drawing.members, drawing.follows, drawing.shapes()
        self.named = {id: frame for frame, group in reversed([*enumerate(drawing.order)]) for id in group}
        groups = (id for id in self.named if id in self.members)
        self.groups = {
            id: set(self.members[id])
            for id in sorted(groups, key=lambda id: (len(self.members[id]), -id.count("/")))
        }
        """Those that are named, the most specific first."""
        self.filled = {part.owner for part in leaves(drawing.items) if isinstance(part, Grid | Picture)}
        self._first: dict[str, int] = {}

    def first(self, id: str) -> int:
        """A frame that holds other parts waits for the first of them."""
        if id not in self._first:
            shape, frame = self.shapes.get(id), self._asked(id)
            if shape and shape.body == "frame" and id not in self.filled:
                inside = (self.shapes.get(member) for member in self.members.get(id, ()) if member != id)
                frame = max(
                    frame, min((self.first(s.id) for s in inside if s and s.id and _shows(s)), default=0)
                )
            self._first[id] = frame
        return self._first[id]

    def _asked(self, id: str) -> int:
        if id in self.named:
            return self.named[id]
        return max([self._inherited(id), *map(self.first, self.follows.get(id, ()))])

    def _inherited(self, id: str) -> int:
        """From the smallest group that holds it, unless its owner is more specific."""
        owner = self.shapes[id].owner if id in self.shapes else None
        for group, members in self.groups.items():
            if id in members and owner not in members:
                return self.named[group]
        if owner and owner != id:
            return self._asked(owner)
        # A panel lists only its shapes, but all its names start with its own.
        return next((self.named[group] for group in self.groups if id.startswith(f"{group}/")), 0)


def _shows(shape: Shape) -> bool:
    """Not the blank that a bare arrow starts from."""
    return shape.box.width > 0
