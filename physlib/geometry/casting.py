"""Questions about convex things on the move: the time of impact, swept volumes, and ray casts."""

import math
from typing import NamedTuple

import numpy as np

from physlib import checks
from physlib.checks import SpinLike, VectorLike
from physlib.compiling import lean_kernel
from physlib.geometry.posing import Poses, checked_placed, difference_of, posed
from physlib.geometry.proxies import ShapeTables
from physlib.geometry.queries import gap
from physlib.geometry.shapes import BareShape, Placed, Shape
from physlib.geometry.time_of_impact import Sweep, advance_to_impact
from physlib.rotations import checked_spin, checked_vector
from physlib.vectors import AnyVector, Spin

Motion = tuple[AnyVector, Spin]  # a velocity and a spin


@lean_kernel
def _time_of_impact(
    tables: ShapeTables, poses: Poses, of_a: Motion, of_b: Motion, duration: float
) -> float:
    _, a, b, _ = difference_of(tables, poses)
    near = 1e-9 * (a.shape.max_extent + a.shape.radius + b.shape.max_extent + b.shape.radius)
    return advance_to_impact(tables, Sweep(a, *of_a), Sweep(b, *of_b), duration, near, 1_000_000)


def time_of_impact(
    first: Shape | Placed,
    second: Shape | Placed,
    duration: float,
    *,
    velocity: VectorLike = None,
    spin: SpinLike = None,
    second_velocity: VectorLike = None,
    second_spin: SpinLike = None,
) -> float | None:
    """When two shapes first touch (s), or None if not within ``duration``. 0 if they overlap now.

    Each has a steady velocity (m/s), and a steady spin about its centroid (rad/s).
    """
    pair = posed(first, second)
    dimensions = len(pair.origin)
    of_first = (
        checked_vector("velocity", velocity, dimensions, "m/s"),
        checked_spin("spin", spin, dimensions, "rad/s"),
    )
    of_second = (
        checked_vector("second_velocity", second_velocity, dimensions, "m/s"),
        checked_spin("second_spin", second_spin, dimensions, "rad/s"),
    )
    duration = checks.non_negative("duration", duration, "s")
    time = _time_of_impact(pair.tables, pair.poses, of_first, of_second, duration)
    return time if time < math.inf else None


def swept(shape: Shape | Placed, move: VectorLike) -> Placed:
    """A swept volume, all that a shape covers in a straight move, for ``distance`` and ``gap``."""
    placed = checked_placed("shape", shape)
    move = checks.vector("move", move, len(placed.position), "m")
    both_ends = np.vstack([placed.vertices, placed.vertices + move])
    return BareShape(both_ends, placed.shape.radius).at()


class RayHit(NamedTuple):
    """How far along a ray (m), where, and the surface's outward normal there."""

    distance: float
    point: np.ndarray
    normal: np.ndarray


_POINTS = {dimensions: BareShape(np.zeros((1, dimensions))) for dimensions in (2, 3)}


def ray_cast(
    shape: Shape | Placed, origin: VectorLike, direction: VectorLike, max_distance: float = 1e9
) -> RayHit | None:
    """Where a ray first meets a shape, or None. From inside, that is at a distance of 0."""
    placed = checked_placed("shape", shape)
    dimensions = len(placed.position)
    origin = np.array(checks.vector("origin", origin, dimensions, "m"))
    unit = np.array(checks.vector("direction", direction, dimensions))
    unit /= checks.positive("the length of direction", np.linalg.norm(unit))
    max_distance = checks.non_negative("max_distance", max_distance, "m")
    travel = time_of_impact(_POINTS[dimensions].at(origin), placed, max_distance, velocity=unit)
    if travel is None:
        return None
    point = origin + travel * unit
    return RayHit(travel, point, gap(placed, _POINTS[dimensions].at(point)).normal)
