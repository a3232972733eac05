"""Bookkeeping: shapes are packed into the tables of ``proxies.py``, which kernels can read."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from physlib.geometry.compound import Compound
from physlib.geometry.facets import facet_tables
from physlib.geometry.manifold_points import ManifoldBuffers, ManifoldPoint
from physlib.geometry.proxies import Core, Corner, Edge, FacePlane, Neighbour, ShapeTables, Vertex
from physlib.geometry.shapes import Placed, Shape
from physlib.geometry.terrain import Terrain
from physlib.rotations import matrices
from physlib.vectors import Vec3

Rows = list[tuple[Any, ...]]  # the fields of some records, in order


@cache
def table_types(dimensions: int) -> Any:
    """The dtype of each of the ``ShapeTables``, under that table's name."""
    records = Core, Vertex, FacePlane, Corner, Edge, Neighbour
    dtypes: list[Any] = [record.dtype(dimensions) for record in records]
    return ShapeTables(*dtypes)


def _corner_rows(points: np.ndarray, normal: np.ndarray | None) -> Rows:
    """The corners of a face with this normal, or the ends of a segment."""
    to_next = np.roll(points, -1, axis=0) - points
    outwards = -to_next if len(points) <= 2 else np.cross(to_next, np.asarray(normal))
    side_normals = outwards / (np.linalg.norm(outwards, axis=1)[:, None] + 1e-300)
    return list(zip(points, side_normals, strict=True))


def _edge_rows(shape: Shape, vertices: np.ndarray) -> Rows:
    """Two faces go along each edge, in opposite directions."""
    if shape.dimensions == 2:
        return []
    on_left = {
        (start, end): face.normal
        for face in shape.faces
        for start, end in zip(face.corners, [*face.corners[1:], face.corners[0]], strict=True)
    }
    rows = []
    for (start, end), left in on_left.items():
        if start < end and (end, start) in on_left:
            right = on_left[end, start]
            arc = Vec3(*right).cross(Vec3(*left))
            rows.append((vertices[start], vertices[end] - vertices[start], left, right, arc))
    return rows


def _convex_tables(shape: Shape) -> ShapeTables:
    vertices = shape.vertices - shape.centroid
    faces: Rows = []
    offsets = []
    corners = [] if shape.faces else _corner_rows(vertices[:2], None)
    for normal, indices in shape.faces:
        offsets.append(normal @ vertices[indices[0]])
        faces.append((normal, offsets[-1], len(corners), len(corners) + len(indices)))
        corners += _corner_rows(vertices[indices], normal)
    parts: list[Rows] = [[(v,) for v in vertices], faces, corners, _edge_rows(shape, vertices)]
    max_extent = np.linalg.norm(vertices, axis=1).max()
    min_extent = shape.radius + min(offsets, default=0)
    ranges = [end for part in parts for end in (0, len(part))]
    core = (shape.radius, max_extent, min_extent, *ranges, False, 0, 0)
    typed = zip([[core], *parts, []], table_types(shape.dimensions), strict=True)
    return ShapeTables(*(np.array(rows, dtype) for rows, dtype in typed))


def part_tables(part: Placed, centroid: np.ndarray) -> ShapeTables:
    """The tables for a convex part, in the frame of a whole that has this centroid."""
    tables = ShapeTables(*(table.copy() for table in own_tables(part.shape)))
    turn = matrices(part.rotation).T
    offset = part.centroid - centroid
    for table in tables[1:]:
        for name in table.dtype.names:
            if table[name].ndim == 2:  # a vector
                table[name] = table[name] @ turn + offset * (name in ("point", "start"))
    tables.faces["offset"] += tables.faces["normal"] @ offset
    tables.shapes["max_extent"] = np.linalg.norm(tables.vertices["point"], axis=1).max()
    return tables


def own_tables(shape: Shape) -> ShapeTables:
    """The tables for one shape alone, with a core for each convex part. They are kept."""
    if isinstance(shape, Terrain):  # too large to keep a second copy of
        return facet_tables(shape, table_types(shape.dimensions))
    if not hasattr(shape, "_tables"):
        if isinstance(shape, Compound):
            parts = [part_tables(part, shape.centroid) for part in shape.parts]
            shape._tables = joined_tables(parts, shape.dimensions)
        else:
            shape._tables = _convex_tables(shape)
    return shape._tables  # type: ignore[attr-defined]


def move_ranges(tables: ShapeTables, starts: Any, of_faces: Any) -> None:
    """Renumber rows that are to follow others. ``starts`` has each table's first new row.

    Those are one for each core, or one for all. ``of_faces`` is the first corner, for each face.
    """
    names = "vertex", "face", "corner", "edge", "neighbour"
    for end in "first", "last":
        for name, start in zip(names, starts[1:], strict=True):
            tables.shapes[f"{end}_{name}"] += start
        tables.faces[f"{end}_corner"] += of_faces


def joined_tables(each: Sequence[ShapeTables], dimensions: int) -> ShapeTables:
    """Several tables, one after another."""
    # They are joined as bytes, since NumPy is slow to compare the dtypes of records.
    dtypes = enumerate(table_types(dimensions))
    joined = ShapeTables(
        *(np.frombuffer(bytearray().join(t[i].data for t in each), dtype) for i, dtype in dtypes)
    )
    counts = np.array([list(map(len, tables)) for tables in each], int).reshape(-1, len(joined))
    starts = counts.cumsum(axis=0) - counts
    cores, _, faces, *_ = counts.T
    move_ranges(joined, starts.repeat(cores, axis=0).T, starts[:, 3].repeat(faces))
    return joined


def tables_of(shapes: Sequence[Shape], dimensions: int) -> ShapeTables:
    """The tables for some shapes, in order."""
    return joined_tables([own_tables(shape) for shape in shapes], dimensions)


def most_corners(tables: ShapeTables) -> int:
    """That any face of these shapes has."""
    return int((tables.faces["last_corner"] - tables.faces["first_corner"]).max(initial=2))


def manifold_buffers(corners: int, dimensions: int) -> ManifoldBuffers:
    """Buffers with room to clip a face of so many corners by another."""
    points = ManifoldPoint.zeros(4 * corners, dimensions)
    return ManifoldBuffers(points, scratch=ManifoldPoint.zeros(4 * corners, dimensions))
