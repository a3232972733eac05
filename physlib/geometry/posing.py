"""Bookkeeping: two of a user's shapes, checked and laid out for the kernels of the queries."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physlib import checks
from physlib.compiling import helper
from physlib.geometry.compound import Compound
from physlib.geometry.gjk import MinkowskiDifference
from physlib.geometry.packing import tables_of
from physlib.geometry.proxies import ShapeTables, proxy_of
from physlib.geometry.shapes import Placed, Shape
from physlib.geometry.terrain import Terrain
from physlib.rotations import Rotation
from physlib.vectors import AnyVector

Pose = tuple[AnyVector, Rotation]  # of a shape's centroid
Poses = tuple[Pose, Pose]


class Posed(NamedTuple):
    """Poses are measured from the first's centroid, so that far-off shapes lose no digits."""

    tables: ShapeTables
    poses: Poses
    origin: np.ndarray  # that centroid, in the world


def checked_placed(name: str, shape: Shape | Placed) -> Placed:
    checks.instance(name, shape, Shape | Placed, "a shape, or shape.at(position)")
    return shape if isinstance(shape, Placed) else shape.at()


@lru_cache(maxsize=256)
def _tables(first: Shape, second: Shape) -> ShapeTables:
    if first.dimensions != second.dimensions:
        raise ValueError(
            f"one shape is in {first.dimensions}D, and the other in {second.dimensions}D"
        )
    return tables_of([first, second], first.dimensions)


def _to_centroid(placed: Placed) -> AnyVector:
    """From a shape's own origin to its centroid, along the world's axes."""
    return placed.rotation.rotate(type(placed.position)(*placed.shape.centroid.tolist()))


def posed(first: Shape | Placed, second: Shape | Placed) -> Posed:
    a = checked_placed("first", first)
    b = checked_placed("second", second)
    for name, shape in ("first", a.shape), ("second", b.shape):
        if isinstance(shape, Compound | Terrain):
            raise ValueError(
                f"{name} is a {type(shape).__name__}, but this algorithm needs convex shapes. "
                "distance, gap, contact, ray_cast and time_of_impact take any shape"
            )
    tables = _tables(a.shape, b.shape)
    of_a = _to_centroid(a)
    a_to_b = b.position - a.position + (_to_centroid(b) - of_a)
    poses = (of_a * 0.0, a.rotation), (a_to_b, b.rotation)
    return Posed(tables, poses, np.array(a.position + of_a))


@helper
def difference_of(tables: ShapeTables, poses: Poses) -> MinkowskiDifference:
    """First − second, with no sweep."""
    first, second = poses
    a = proxy_of(tables, 0, *first)
    b = proxy_of(tables, 1, *second)
    return MinkowskiDifference(tables, a, b, a.position * 0.0)
