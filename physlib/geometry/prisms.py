"""The solid ground behind a terrain's surface, cut into convex prisms that fit without gaps.

A facet that faces up is the top of a *column*, whose sides are vertical. So neighbours are flush.
Columns go down below the lowest point by the terrain's own width or, in 2D, as far as the
underside of an overhang. Any other facet, such as a cliff, is the top of a thin *plate*.
"""

import numpy as np

from physlib import checks
from physlib.geometry.terrain import MAX_FACETS, Terrain

THIN = 1e-4  # a plate's thickness, over the length of its facet
VERTICAL = 1e-9  # a normal that rises by less than this belongs to a cliff

# A prism's vertices are its top's corners and then, in the same order, its bottom's.
# These are its faces, top first, with their corners ordered as a facet's are.
FACES: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1), (1, 3), (3, 2), (2, 0)],
    3: [(0, 1, 2), (3, 5, 4), (0, 3, 4, 1), (1, 4, 5, 2), (2, 5, 3, 0)],
}


def prisms_of(terrain: Terrain) -> np.ndarray:
    """The vertices of each prism, in the terrain's own frame: (prisms, 4, 2) or (prisms, 6, 3)."""
    if terrain.dimensions == 2:
        is_floor = terrain.normals[:, 1] > VERTICAL
        return np.vstack([columns_in_2d(terrain), _plates(terrain, ~is_floor)])
    is_floor = (terrain.normals[:, 2] > VERTICAL) & (not _covers_itself(terrain))
    tops = terrain.vertices[terrain.facets[is_floor]]
    columns = _columns(tops, terrain.vertices[:, 2].min() - _width(terrain))
    return np.vstack([columns, _plates(terrain, ~is_floor)])


def normals_of(corners: np.ndarray) -> np.ndarray:
    """The outward unit normals of faces with these corners: (faces, corners, dimensions)."""
    along = corners[:, 1] - corners[:, 0]
    if corners.shape[-1] == 2:
        return unit(along[:, ::-1] * (-1, 1))
    return unit(np.cross(along, corners[:, 2] - corners[:, 1]))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _width(terrain: Terrain) -> float:
    return float(np.ptp(terrain.vertices, axis=0).max())


def _columns(tops: np.ndarray, heights: np.ndarray | float) -> np.ndarray:
    """Prisms that go straight down, or up, from each corner to a height."""
    bottoms = np.array(tops)
    bottoms[..., -1] = heights
    return np.hstack([tops, bottoms])


def _plates(terrain: Terrain, chosen: np.ndarray) -> np.ndarray:
    tops = terrain.vertices[terrain.facets[chosen]]
    thickness = THIN * np.ptp(tops, axis=1).max(axis=1, keepdims=True)
    return np.hstack([tops, tops - (thickness * terrain.normals[chosen])[:, None]])


def _covers_itself(terrain: Terrain) -> bool:
    """Does a grid overhang, or wind round by more than a turn? Columns would then fill its gaps."""
    plan = terrain.points[..., 0] + 1j * terrain.points[..., 1]
    headings = [np.unwrap(np.angle(np.diff(lines))) for lines in (plan, plan.T)]
    winds = any(np.ptp(heading, axis=1).max() > 2 * np.pi for heading in headings)
    return winds or terrain.normals[:, 2].min() < -VERTICAL


def columns_in_2d(terrain: Terrain) -> np.ndarray:
    """A trapezoidal decomposition: (columns, 4, 2).

    A vertical line through each vertex cuts the plane into *slabs*, and the facets into pieces.
    The solid below a piece that faces up reaches down to the next piece in its slab.
    """
    pieces, slabs = _cut_into_slabs(terrain)
    heights = pieces[..., 1]
    starts_slab = np.diff(slabs, prepend=-1) > 0
    lowest = terrain.vertices[:, 1].min() - _width(terrain)
    below = np.where(starts_slab[:, None], lowest, np.roll(_left_first(pieces)[..., 1], 1, axis=0))
    widths = pieces[:, 1, 0] - pieces[:, 0, 0]
    is_floor = widths > 0
    below = np.minimum(below, heights - THIN * widths[:, None])  # a tip keeps some thickness
    floors = _columns(pieces[is_floor], below[is_floor])
    # The line of a room or a cave's roof has solid above it. The top of a track's loop has none.
    first, last = terrain.vertices[[terrain.facets[0, 0], terrain.facets[-1, 1]], 0]
    is_roof = ~is_floor & np.roll(starts_slab, -1) & (last <= first)
    highest = terrain.vertices[:, 1].max() + _width(terrain)
    return np.vstack([floors, _columns(pieces[is_roof], highest)])


def _left_first(pieces: np.ndarray) -> np.ndarray:
    return np.where(pieces[:, :1, :1] < pieces[:, 1:, :1], pieces, pieces[:, ::-1])


def _cut_into_slabs(terrain: Terrain) -> tuple[np.ndarray, np.ndarray]:
    """The pieces' ends (pieces, 2, 2) and their slabs, from left to right and then upwards."""
    x, y = np.asarray(terrain.vertices).T
    cuts = np.unique(x)
    cuts = cuts[np.diff(cuts, prepend=-np.inf) > 1e-12 * _width(terrain)]  # or else it is rounding
    start, end = np.searchsorted(cuts, x[terrain.facets.T], side="right") - 1  # as cuts' numbers
    counts = np.abs(end - start)
    checks.count(
        "the number of pieces in the terrain's layers", int(counts.sum()), 5 * MAX_FACETS, 0
    )
    facet = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(facet)) - np.repeat(np.cumsum(counts) - counts, counts)
    start, end = start[facet, None], end[facet, None]
    sides = start + np.sign(end - start) * (steps[:, None] + (0, 1))
    share = (cuts[sides] - cuts[start]) / (cuts[end] - cuts[start])
    start_y, end_y = y[terrain.facets[facet]].T[..., None]
    pieces = np.stack([cuts[sides], (1 - share) * start_y + share * end_y], axis=-1)
    slabs = sides.min(axis=1)
    order = np.lexsort((pieces[..., 1].sum(axis=1), slabs))
    return pieces[order], slabs[order]
