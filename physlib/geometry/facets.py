"""Bookkeeping: a terrain's facets are packed into the tables of ``proxies.py``, all at once.

Each becomes a very flat pyramid, whose apex lies just under the facet. So it is a convex solid like
any other, and yet it does not poke out of a sharp ridge. Its first face is the facet itself.
"""

from typing import Any

import numpy as np

from physlib.geometry.proxies import ShapeTables
from physlib.geometry.terrain import Terrain

DEPTH = 0.05  # of the apex, as a fraction of its distance from the facet's nearest side

# The pyramid's vertices are the facet's, and then the apex. Seen from outside, these go round
# each face as the terrain's own facets do.
FACES = {2: [(0, 1), (1, 2), (2, 0)], 3: [(0, 1, 2), (1, 0, 3), (2, 1, 3), (0, 2, 3)]}
# Each edge's start and end, the face that goes along it, and the face that goes back.
EDGES = [(0, 1, 0, 1), (1, 2, 0, 2), (2, 0, 0, 3), (0, 3, 1, 3), (1, 3, 2, 1), (2, 3, 3, 2)]


def facet_tables(terrain: Terrain, dtypes: Any) -> ShapeTables:
    """A core for each facet. ``dtypes`` has those of the tables."""
    size = terrain.dimensions
    vertices = _pyramids(terrain)
    corners = vertices[:, FACES[size]]  # (facets, faces, corners, dimensions)
    sides = np.roll(corners, -1, axis=2) - corners
    if size == 2:
        normals = _unit(sides[:, :, 0, ::-1] * (-1, 1))
        side_normals = _unit(-sides)
    else:
        normals = _unit(np.cross(sides[:, :, 0], sides[:, :, 1]))
        side_normals = _unit(np.cross(sides, normals[:, :, None]))
    start, end, left, right = np.array(EDGES if size == 3 else [], int).reshape(-1, 4).T
    points, bits, counts = _neighbours(terrain)

    faces = _table(dtypes.faces, normal=normals, offset=(normals * corners[:, :, 0]).sum(axis=-1))
    _set_ranges(faces, "corner", size)
    edges = _table(
        dtypes.edges,
        start=vertices[:, start],
        along=vertices[:, end] - vertices[:, start],
        left=normals[:, left],
        right=normals[:, right],
    )
    if size == 3:
        edges["arc"] = np.cross(edges["right"], edges["left"])
    cores = np.zeros(len(vertices), dtypes.shapes)
    cores["is_facet"] = True
    # The ground is as thick as it is wide, so it is always the other shape that sets the scale.
    cores["min_extent"] = cores["max_extent"] = np.linalg.norm(terrain.vertices, axis=1).max()
    _set_ranges(cores, "vertex", size + 1)
    _set_ranges(cores, "face", size + 1)
    _set_ranges(cores, "corner", (size + 1) * size)
    _set_ranges(cores, "edge", len(start))
    _set_ranges(cores, "neighbour", counts)
    return ShapeTables(
        shapes=cores,
        vertices=_table(dtypes.vertices, point=vertices),
        faces=faces,
        corners=_table(dtypes.corners, point=corners, side_normal=side_normals),
        edges=edges,
        neighbours=_table(dtypes.neighbours, point=points, corners=bits),
    )


def _pyramids(terrain: Terrain) -> np.ndarray:
    """Their vertices: (facets, dimensions + 1, dimensions)."""
    corners = terrain.vertices[terrain.facets]
    middle = corners.mean(axis=1, keepdims=True)
    to_sides = corners - middle
    if terrain.dimensions == 3:
        to_sides = np.cross(to_sides, _unit(np.roll(corners, -1, axis=1) - corners))
    depth = DEPTH * np.linalg.norm(to_sides, axis=-1).min(axis=1)
    return np.concatenate([corners, middle - (terrain.normals * depth[:, None])[:, None]], axis=1)


def _neighbours(terrain: Terrain) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points round all the facets, the corners that each is joined to, and each facet's count."""
    facets = terrain.facets
    total = len(terrain.vertices)
    following = np.roll(facets, -1, axis=1)
    edges = np.union1d(facets * total + following, following * total + facets)
    start, end = np.divmod(edges, total)
    place = np.arange(len(edges)) - np.searchsorted(start, start)
    rings = np.full((total, place.max() + 1), -1)  # the points that each point is joined to
    rings[start, place] = end

    of_corners = rings[facets]  # (facets, corners, points)
    around = of_corners.reshape(len(facets), -1)
    bits = np.zeros_like(around)
    wanted = around >= 0
    for corner in range(terrain.dimensions):
        bits |= (around[:, :, None] == of_corners[:, None, corner]).any(axis=-1) << corner
        wanted &= around != facets[:, corner, None]
    return terrain.vertices[around[wanted]], bits[wanted], wanted.sum(axis=1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _table(dtype: np.dtype, **columns: np.ndarray) -> np.ndarray:
    """Records with these fields. Each column has one axis, or several, before a vector's own."""
    flat = {name: values.reshape(-1, *dtype[name].shape) for name, values in columns.items()}
    table = np.zeros(len(next(iter(flat.values()))), dtype)
    for name, values in flat.items():
        table[name] = values
    return table


def _set_ranges(table: np.ndarray, name: str, counts: int | np.ndarray) -> None:
    """Give each record the next so many rows of another table."""
    table[f"last_{name}"] = np.broadcast_to(counts, len(table)).cumsum()
    table[f"first_{name}"] = table[f"last_{name}"] - counts
