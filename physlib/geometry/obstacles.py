"""Bookkeeping: colliders in tables like those of ``proxies.py``, but in the world's own frame.

A compound or a terrain has a row for each convex part. Its rows make a k-d tree, listed parent
first, so a search needs no stack: it goes on to the next row, or skips that row's whole *group*.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physlib.compiling.records import Record, Records
from physlib.geometry.colliders import Collider, HalfSpace, Part
from physlib.geometry.compound import parts_of
from physlib.geometry.packing import tables_of
from physlib.geometry.prisms import FACES, normals_of, prisms_of, unit
from physlib.geometry.proxies import Corner, FacePlane
from physlib.geometry.shapes import Placed
from physlib.geometry.surfaces import FAR
from physlib.geometry.terrain import Terrain
from physlib.impacts import Material
from physlib.rotations import matrices
from physlib.vectors import AnyVector


class ConvexPart(Record):
    """One convex part of a collider, and the rows that it owns in the other two tables."""

    group_low: AnyVector  # m, the corners of the AABB of this part and all below it in the tree
    group_high: AnyVector
    group_end: int  # the first row after those
    low: AnyVector  # m, the corners of its own AABB
    high: AnyVector
    radius: float  # m, by which its core is grown
    material: Material
    is_ground: int  # 1 for a terrain's prism, whose first face is the only way out
    first_face: int
    last_face: int
    first_corner: int
    last_corner: int


class Obstacles(NamedTuple):
    shapes: Records[ConvexPart]
    faces: Records[FacePlane]
    corners: Records[Corner]
    size: float  # m, their largest coordinate


def obstacles_of(colliders: list[Collider], dimensions: int, size: int | None = None) -> Obstacles:
    """The tables for these colliders. A ``size`` of 3 lays 2D ones in the plane z = 0."""
    components = size or dimensions
    tables = []
    for collider in colliders:
        for part in collider.parts(dimensions):
            tables.append(tables_for(part, components))
            tables[-1].shapes["material"] = collider.material
    obstacles = joined(tables, components)
    for name, side in ("low", -FAR), ("group_low", -FAR), ("high", FAR), ("group_high", FAR):
        obstacles.shapes[name][:, dimensions:] = side  # no way out of a flat solid lies along z
    return obstacles


def tables_for(part: Part, components: int) -> Obstacles:
    """The tables for one solid alone, with vectors of so many ``components``."""
    if isinstance(part, HalfSpace):
        tables = _half_space(part, components)
    elif isinstance(part.shape, Terrain):
        tables = _terrain(part.shape, part, components)
    else:
        tables = joined([_convex(each, components) for each in parts_of(part)], components)
    return tables._replace(shapes=_as_tree(tables.shapes))


def joined(tables: Sequence[Obstacles], components: int) -> Obstacles:
    """Several tables as one, with each row's ranges moved to match."""
    whole = []
    starts = []
    for number, record in enumerate([ConvexPart, FacePlane, Corner]):
        own: list[np.ndarray] = [each[number] for each in tables]  # type: ignore[misc]
        # They are joined as bytes, since NumPy is slow to compare the dtypes of records.
        data = bytearray().join(rows.data for rows in own)
        whole.append(np.frombuffer(data, record.dtype(components)))
        starts.append(np.cumsum([0, *map(len, own)]))
    shapes, faces, corners = whole
    part_starts, face_starts, corner_starts = starts
    shapes["group_end"] += np.repeat(part_starts[:-1], np.diff(part_starts))
    for end in "first", "last":
        shapes[f"{end}_face"] += np.repeat(face_starts[:-1], np.diff(part_starts))
        shapes[f"{end}_corner"] += np.repeat(corner_starts[:-1], np.diff(part_starts))
        faces[f"{end}_corner"] += np.repeat(corner_starts[:-1], np.diff(face_starts))
    return Obstacles(shapes, faces, corners, max((each.size for each in tables), default=0.0))


def _half_space(part: HalfSpace, components: int) -> Obstacles:
    """It is one face, with no corners."""
    shapes = ConvexPart.zeros(1, components)
    shapes["low"] = -FAR
    shapes["high"] = FAR
    shapes["last_face"] = 1
    faces = FacePlane.zeros(1, components)
    faces["normal"][:, : len(part.normal)] = part.normal
    faces["offset"] = part.offset
    return Obstacles(shapes, faces, Corner.zeros(0, components), float(abs(part.offset)))


def _convex(part: Placed, components: int) -> Obstacles:
    shape = part.shape
    own = tables_of([shape], shape.dimensions)
    widen = np.eye(components, shape.dimensions)
    rotation = widen @ matrices(part.rotation)
    center = widen @ np.array(part.position) + rotation @ shape.centroid
    faces = FacePlane.zeros(len(own.faces), components)
    faces["normal"] = own.faces["normal"] @ rotation.T
    faces["offset"] = own.faces["offset"] + faces["normal"] @ center
    faces["first_corner"] = own.faces["first_corner"]
    faces["last_corner"] = own.faces["last_corner"]
    corners = Corner.zeros(len(own.corners), components)
    corners["point"] = own.corners["point"] @ rotation.T + center
    corners["side_normal"] = own.corners["side_normal"] @ rotation.T
    return _alike(1, faces, corners, shape.radius)


def _terrain(terrain: Terrain, placed: Placed, components: int) -> Obstacles:
    """All its prisms have the same faces, so each face is packed for all of them at once."""
    d = terrain.dimensions
    rotation = np.eye(components, d) @ matrices(placed.rotation)
    position = np.eye(components, d) @ np.array(placed.position)
    prisms = prisms_of(terrain)
    count = len(prisms)
    ends = np.cumsum([0, *map(len, FACES[d])])  # of each face's corners, within one prism's
    faces = FacePlane.zeros(count * len(FACES[d]), components)
    corners = Corner.zeros(count * ends[-1], components)
    for k, indices in enumerate(FACES[d]):
        points = prisms[:, indices]
        normals = normals_of(points)
        to_next = np.roll(points, -1, axis=1) - points
        outwards = -to_next if d == 2 else np.cross(to_next, normals[:, None])
        its_corners = corners.reshape(count, -1)[:, ends[k] : ends[k + 1]]
        its_corners["point"] = points @ rotation.T + position
        its_corners["side_normal"] = unit(outwards) @ rotation.T
        face = faces.reshape(count, -1)[:, k]
        face["normal"] = normals @ rotation.T
        face["offset"] = (face["normal"] * its_corners["point"][:, 0]).sum(axis=1)
        face["first_corner"] = np.arange(count) * ends[-1] + ends[k]
        face["last_corner"] = face["first_corner"] + len(indices)
    tables = _alike(count, faces, corners, 0.0)
    tables.shapes["is_ground"] = 1
    return tables


def _alike(count: int, faces: np.ndarray, corners: np.ndarray, radius: float) -> Obstacles:
    """The tables for parts that have equal shares of some faces and corners."""
    points = corners["point"].reshape(count, len(corners) // count, -1)
    shapes = ConvexPart.zeros(count, points.shape[-1])
    shapes["low"] = points.min(axis=1) - radius
    shapes["high"] = points.max(axis=1) + radius
    shapes["radius"] = radius
    for name, table in ("face", faces), ("corner", corners):
        shapes[f"first_{name}"] = np.arange(count) * (len(table) // count)
        shapes[f"last_{name}"] = shapes[f"first_{name}"] + len(table) // count
    return Obstacles(shapes, faces, corners, float(max(-shapes["low"].min(), shapes["high"].max())))


def _as_tree(shapes: Records[ConvexPart]) -> Records[ConvexPart]:
    """The rows in the order of a k-d tree, which is built a whole level at a time.

    Each group is sorted along its longest axis. Its middle part goes first, as the parent, and
    the parts on either side of that make two smaller groups.
    """
    low, high = shapes["low"], shapes["high"]
    middles = (low + high) / 2
    order = np.arange(len(shapes))
    group_low, group_high, group_end = low.copy(), high.copy(), order + 1
    starts, ends = np.array([0]), np.array([len(shapes)])
    while (has_children := ends - starts > 1).any():
        starts, ends = starts[has_children], ends[has_children]
        sizes = ends - starts
        firsts = np.cumsum(sizes) - sizes
        group = np.repeat(np.arange(len(sizes)), sizes)
        rank = np.arange(len(group)) - firsts[group]  # of each part, within its group
        parts = order[starts[group] + rank]
        theirs = middles[parts]
        widths = np.maximum.reduceat(theirs, firsts) - np.minimum.reduceat(theirs, firsts)
        parts = parts[np.lexsort((middles[parts, widths.argmax(axis=1)[group]], group))]
        halves = sizes // 2
        places = np.where(rank == halves[group], 0, rank + (rank < halves[group]))
        order[starts[group] + places] = parts
        parents = order[starts]
        group_low[parents] = np.minimum.reduceat(low[parts], firsts)
        group_high[parents] = np.maximum.reduceat(high[parts], firsts)
        group_end[starts] = ends
        splits = starts + 1 + halves
        starts, ends = np.append(starts + 1, splits), np.append(splits, ends)
    shapes["group_low"] = group_low
    shapes["group_high"] = group_high
    tree = shapes[order]
    tree["group_end"] = group_end
    return tree
