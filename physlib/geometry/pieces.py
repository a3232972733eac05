"""Bookkeeping for ``piecewise.py``: a shape's convex pieces, and which pairs to ask first."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from physlib.geometry.compound import Compound, parts_of
from physlib.geometry.posing import checked_placed
from physlib.geometry.prisms import normals_of, prisms_of
from physlib.geometry.shapes import BareShape, Hull, Placed, Shape
from physlib.geometry.terrain import Terrain
from physlib.rotations import matrices

MAX_PAIRS = 5_000_000

Boxes = tuple[np.ndarray, np.ndarray]  # the low and the high corners of some AABBs
Pairs = Iterator[tuple[float, int, int]]  # a bound and two pieces' numbers, least bound first


def is_convex(shape: Any) -> bool:
    return not isinstance(shape.shape if isinstance(shape, Placed) else shape, Compound | Terrain)


@lru_cache(maxsize=4)
def _ground(placed: Placed) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A placed terrain's prisms in the world, and the corners of their AABBs."""
    assert isinstance(placed.shape, Terrain)
    prisms = prisms_of(placed.shape) @ matrices(placed.rotation).T + np.array(placed.position)
    return prisms, prisms.min(axis=1), prisms.max(axis=1)


class Pieces:
    """``pieces[i]`` is a convex shape, placed in the world. ``size`` is the whole one's (m)."""

    def __init__(self, placed: Placed) -> None:
        self.placed = placed
        self.centroid = placed.centroid
        self.is_ground = isinstance(placed.shape, Terrain)
        if self.is_ground:
            self._prisms, self._low, self._high = _ground(placed)
        else:
            self._parts = parts_of(placed)
            cores = [(part.vertices, part.shape.radius) for part in self._parts]
            self._low = np.array([vertices.min(axis=0) - radius for vertices, radius in cores])
            self._high = np.array([vertices.max(axis=0) + radius for vertices, radius in cores])
        self.size = float((self._high.max(axis=0) - self._low.min(axis=0)).max())

    def __getitem__(self, i: int) -> Placed:
        return BareShape(self._prisms[i]).at() if self.is_ground else self._parts[i]

    def solid(self, i: int) -> Placed:
        """A piece with faces, which a contact manifold needs."""
        return Hull(self._prisms[i]).at() if self.is_ground else self._parts[i]

    def turning(self, i: int) -> Placed:
        """A piece that takes the whole shape's centroid for its own, and so spins about that."""
        piece = self[i]
        return BareShape(piece.vertices, piece.shape.radius, self.centroid).at()

    def moved(self, move: np.ndarray) -> "Pieces":
        shape, position, rotation = self.placed
        return Pieces(shape.at(np.add(position, move), rotation))

    def normal_at(self, i: int, point: np.ndarray, normal: np.ndarray, travel: float) -> np.ndarray:
        """The normal where a ray hit a piece. On a prism's top, or inside, it is the facet's."""
        if not self.is_ground:
            return normal
        top = self._prisms[i, : len(point)]
        of_facet = normals_of(top[None])[0]
        on_top = (point - top[0]) @ of_facet > -1e-8 * self.size
        return of_facet if on_top or travel == 0 else normal

    def boxes(self, spinning: bool = False) -> Boxes:
        """The pieces' AABBs. If the shape is spinning, they hold the pieces however it turns."""
        if not spinning:
            return self._low, self._high
        farthest = np.maximum(self.centroid - self._low, self._high - self.centroid)
        radius = np.linalg.norm(farthest, axis=1, keepdims=True)
        return self.centroid - radius, self.centroid + radius


def pieces_of(first: Shape | Placed, second: Shape | Placed) -> tuple[Pieces, Pieces]:
    a = Pieces(checked_placed("first", first))
    b = Pieces(checked_placed("second", second))
    if len(a.centroid) != len(b.centroid):
        raise ValueError(f"one shape is in {len(a.centroid)}D, and the other in {len(b.centroid)}D")
    if a.is_ground and b.is_ground:
        raise ValueError("first and second are both terrains, but only one of them may be")
    return a, b


def near_pairs(a: Pieces, b: Pieces, margin: float) -> Pairs:
    """The pairs whose AABBs are within a margin (m), with the signed distance between those."""

    def signed_distance(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        gaps = np.maximum(low, -high)
        return np.linalg.norm(np.maximum(gaps, 0), axis=1) + np.minimum(gaps.max(axis=1), 0)

    return _in_order(a.boxes(), b.boxes(), signed_distance, margin)


def times_of_overlap(a: Boxes, b: Boxes, velocity: np.ndarray, duration: float) -> Pairs:
    """When each of the boxes a, at this velocity, begins to overlap each of b: the slab test."""
    spare = 1e-9 * max(np.abs(corners).max() for corners in (*a, *b))  # m, for rounding
    velocity = np.where(np.abs(velocity) > 1e-100, velocity, 1e-100)

    def entry_time(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        times = (low - spare) / velocity, (high + spare) / velocity
        entry = np.minimum(*times).max(axis=1, initial=0)
        return np.where(entry <= np.maximum(*times).min(axis=1), entry, np.inf)

    return _in_order(a, b, entry_time, duration)


def _in_order(
    a: Boxes, b: Boxes, bound_of: Callable[[np.ndarray, np.ndarray], np.ndarray], most: float
) -> Pairs:
    """The pairs with a bound of at ``most``. ``bound_of`` takes the corners of the boxes b − a."""
    counts = len(a[0]), len(b[0])
    if counts[0] * counts[1] > MAX_PAIRS:
        raise ValueError(
            f"the shapes have {counts[0]:,} and {counts[1]:,} convex pieces, "
            f"but a query takes at most {MAX_PAIRS:,} pairs of them"
        )
    low = b[0][None] - a[1][:, None]
    high = b[1][None] - a[0][:, None]
    bounds = bound_of(low.reshape(-1, low.shape[-1]), high.reshape(-1, low.shape[-1]))
    kept = np.flatnonzero(bounds <= most)
    for pair in kept[np.argsort(bounds[kept], kind="stable")]:
        yield bounds[pair], *divmod(int(pair), counts[1])
