"""Bookkeeping: the arrays that hold a world from step to step, as bodies come and go."""

import math
from typing import Any

import numpy as np

from physlib.compiling.records import Records, aligned_zeros
from physlib.geometry.bvh import tree_for
from physlib.geometry.manifold_points import max_manifold_points
from physlib.geometry.packing import most_corners, move_ranges, own_tables, table_types
from physlib.geometry.proxies import ShapeTables
from physlib.geometry.shapes import Shape
from physlib.rigid.filtering import PARTED, key_of
from physlib.rigid.state import STATIC, BodyState, Contact, ContactPoint, Part

MAX_PAIRS = 500_000
MORE_PAIRS_FOR_EACH_PART = 20
# Removed parts are cleared away once they are this many, and outnumber the rest.
LEAST_GARBAGE = 256


class Growing:
    """``records`` is the start of ``room``, which doubles whenever it is too small."""

    def __init__(self, dtype: np.dtype) -> None:
        self.room = aligned_zeros(0, dtype)
        self.count = 0

    @property
    def records(self) -> np.ndarray:
        return self.room[: self.count]

    def reserve(self, count: int) -> None:
        if count > len(self.room):
            room = aligned_zeros(max(count, 2 * len(self.room), 8), self.room.dtype)
            room.view(np.uint8)[: self.records.nbytes] = self.records.view(np.uint8)
            self.room = room

    def extend(self, count: int) -> np.ndarray:
        """Add so many records, and return them."""
        self.reserve(self.count + count)
        self.count += count
        return self.room[self.count - count : self.count]


class ShapeStore:
    """The tables of all the shapes. Equal shapes share their cores."""

    def __init__(self, dimensions: int) -> None:
        self._tables = [Growing(dtype) for dtype in table_types(dimensions)]
        self._about: dict[Any, dict[str, float]] = {}
        self.thinnest = math.inf  # m
        self.most_corners = 2  # that any face has

    @property
    def tables(self) -> ShapeTables:
        return ShapeTables(*(table.records for table in self._tables))

    def fields_for(self, shape: Shape) -> dict[str, float]:
        """Those of a ``BodyState`` that come from its shape, which is added if it is new."""
        if shape.key not in self._about:
            self._about[shape.key] = self._add(own_tables(shape))
        return self._about[shape.key]

    def _add(self, own: ShapeTables) -> dict[str, float]:
        starts = ShapeTables(*(table.count for table in self._tables))  # type: ignore[arg-type]
        added = ShapeTables(
            *(t.extend(len(rows)) for t, rows in zip(self._tables, own, strict=True))
        )
        for target, source in zip(added, own, strict=True):
            target.view(np.uint8)[:] = source.view(np.uint8)  # NumPy is slow to copy records
        move_ranges(added, starts, starts.corners)
        self.most_corners = max(self.most_corners, most_corners(own))
        cores = added.shapes
        min_extent = cores["min_extent"].min()
        self.thinnest = min(self.thinnest, 0.0 if cores["is_facet"][0] else min_extent)
        return {
            "first_shape": starts.shapes,
            "last_shape": starts.shapes + len(cores),
            "min_extent": min_extent,
            "max_extent": cores["max_extent"].max(),
            "bounding_radius": (cores["max_extent"] + cores["radius"]).max(),
        }


class Storage:
    """A numbered *slot* for each body, with their parts, their shapes and their contacts.

    A removed body's slot goes to the next that is added.
    """

    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.slots: list[Any] = []  # the body in each, or None
        self.bodies = Growing(BodyState.dtype(dimensions))
        self.parts = Growing(Part.dtype(dimensions))
        self.contacts = Growing(Contact.dtype(dimensions))
        self.points = Growing(ContactPoint.dtype(dimensions))  # it keeps pace with that one's room
        self.points_each = max_manifold_points(dimensions)
        self.shapes = ShapeStore(dimensions)
        self.trees: dict[bool, Any] = {}  # by whether it is the static one
        self.statics_have_moved = False
        self._free: list[int] = []
        self._garbage = 0
        self.reserve_contacts(32)

    def add(self, shape: Shape, kind: int) -> int:
        """A slot for a body of this shape. The rest of its record is zeros."""
        fields = self.shapes.fields_for(shape)
        if not self._free:
            self._free.append(len(self.slots))
            self.slots.append(None)
            self.bodies.extend(1)
        slot = self._free.pop()
        record = self.bodies.room[slot]
        for name, value in fields.items():
            record[name] = value
        shapes = np.arange(record.first_shape, record.last_shape)
        record.kind = kind
        record.leeway = -math.inf
        record.first_part = self.parts.count
        record.last_part = self.parts.count + len(shapes)
        parts = self.parts.extend(len(shapes))
        parts["body"] = slot
        parts["shape"] = shapes
        parts["low"] = parts["old_low"] = math.inf  # boxes that overlap nothing
        parts["high"] = parts["old_high"] = -math.inf
        self.trees.pop(kind == STATIC, None)
        return slot

    def remove(self, slot: int) -> None:
        record = self.bodies.room[slot]
        self._drop_contacts(self._contacts_of(slot))
        self.parts.room["is_removed"][record.first_part : record.last_part] = True
        self._garbage += int(record.last_part - record.first_part)
        self.trees.pop(record.kind == STATIC, None)
        self.bodies.room[slot : slot + 1].view(np.uint8)[:] = 0
        self.slots[slot] = None
        self._free.append(slot)
        if self._garbage > max(LEAST_GARBAGE, self.parts.count // 2):
            self._clear_garbage()

    def _clear_garbage(self) -> None:
        """Forget the removed parts, and the shapes that no body has. The rest are renumbered."""
        is_kept = self.parts.records["is_removed"] == 0
        kept = self.parts.records[is_kept]
        numbers = np.append(0, is_kept.cumsum())
        self.parts = Growing(kept.dtype)
        self.parts.extend(len(kept))[:] = kept
        for name in "part_a", "part_b":
            self.contacts.records[name] = numbers[self.contacts.records[name]]
        for name in "first_part", "last_part":
            self.bodies.records[name] = numbers[self.bodies.records[name]]
        self.shapes = ShapeStore(self.dimensions)
        for body in filter(None, self.slots):
            record = self.bodies.room[body.slot]
            for name, value in self.shapes.fields_for(body.shape).items():
                record[name] = value
            shapes = np.arange(record.first_shape, record.last_shape)
            self.parts.room["shape"][record.first_part : record.last_part] = shapes
        self.trees.clear()
        self._garbage = 0

    def tree(self, is_static: bool) -> Any:
        """That over the static parts, or over the rest. It is new if they have come or gone."""
        if is_static not in self.trees:
            bodies = self.bodies.records
            chosen = bodies["kind"] == STATIC if is_static else bodies["kind"] > STATIC
            last = bodies["last_part"][chosen].astype(int)
            counts = last - bodies["first_part"][chosen]
            numbers = np.arange(counts.sum()) + np.repeat(last - counts.cumsum(), counts)
            self.trees[is_static] = tree_for(numbers, self.dimensions)
            self.statics_have_moved |= is_static
        return self.trees[is_static]

    def note_moved(self, slot: int) -> np.ndarray:
        """Have a body's boxes and manifolds found afresh. Returns the slots of those near it."""
        record = self.bodies.room[slot]
        record.leeway = -math.inf
        self.statics_have_moved |= record.kind == STATIC
        contacts = self.contacts.records
        is_its_own = self._contacts_of(slot)
        contacts["leeway"][is_its_own] = -math.inf
        return np.where(contacts["a"] == slot, contacts["b"], contacts["a"])[is_its_own]

    # Contacts

    def reserve_contacts(self, count: int) -> None:
        """Make room for so many, or refuse."""
        most = MAX_PAIRS + MORE_PAIRS_FOR_EACH_PART * self.parts.count
        if count > most:
            bodies = len(self.slots) - len(self._free)
            raise ValueError(
                f"over {most:,} pairs of the {bodies:,} bodies are near each other, and that is "
                "the most: were they all added at one position?"
            )
        self.contacts.reserve(count)
        self.points.extend(len(self.contacts.room) * self.points_each - self.points.count)

    def ignore_pairs(self, keys: np.ndarray) -> None:
        """Mark the contacts of these pairs of bodies, and no others."""
        contacts = self.contacts.records
        marks = contacts["is_ignored"]
        if len(keys) or (marks == 1).any():
            wanted = np.isin(key_of(contacts["a"], contacts["b"]), keys)
            changed = (marks != wanted) & (marks != PARTED)
            marks[changed] = wanted[changed]
            contacts["point_count"][changed] = 0
            contacts["leeway"][changed] = -math.inf

    def points_of(self, c: int) -> Records[ContactPoint]:
        return self.points.room[c * self.points_each :][: self.contacts.room["point_count"][c]]

    def _contacts_of(self, slot: int) -> np.ndarray:
        contacts = self.contacts.records
        return (contacts["a"] == slot) | (contacts["b"] == slot)

    def _drop_contacts(self, is_dropped: np.ndarray) -> None:
        """The last ones fill the holes."""
        count = len(is_dropped) - int(is_dropped.sum())
        holes = np.flatnonzero(is_dropped[:count])
        fillers = count + np.flatnonzero(~is_dropped[count:])
        for records in self.contacts.room, self.points.records:
            as_bytes = records.view(np.uint8).reshape(len(self.contacts.room), -1)
            as_bytes[holes] = as_bytes[fillers]
        self.contacts.count = count
