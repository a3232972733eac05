"""The points of a contact manifold: where they are kept, and which to keep if there are many.

A *contact manifold* is a normal and a few points that span the area where two shapes touch.
Clipping two round faces can leave dozens of points, and *contact reduction* keeps eight of them.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.compiling.records import Record, Records
from physlib.vectors import AnyVector, length

MAX_POINTS = 8  # which is all that two boxes can have
LEVEL_SLOPE = 0.02  # faces that are within about 1° of parallel count as level


class ManifoldPoint(Record):
    point: AnyVector  # m, halfway between the two surfaces
    gap: float  # m, along the normal, and negative in an overlap


class ManifoldBuffers(NamedTuple):
    """The narrow phase allocates nothing. It fills the start of ``points``, and returns a count."""

    points: Records[ManifoldPoint]
    scratch: Records[ManifoldPoint]  # room for clipping to work in


@helper
def max_manifold_points(dimensions: int) -> int:
    """How many points one manifold may have."""
    return MAX_POINTS if dimensions == 3 else 2


@helper
def one_point(buffers: ManifoldBuffers, point: AnyVector, gap: float) -> int:
    """Write a manifold of a single point, and return its count of points."""
    points = buffers.points
    points[0].point = point
    points[0].gap = gap
    return 1


@helper
def swap(points: Records[ManifoldPoint], i: int, j: int) -> None:
    points[i].point, points[j].point = points[j].point, points[i].point
    points[i].gap, points[j].gap = points[j].gap, points[i].gap


@helper
def outermost_first(points: Records[ManifoldPoint], count: int, normal: AnyVector) -> None:
    """Bring to the front the farthest point in each of eight directions round the normal."""
    axes = normal.axes()
    # These numbers are arbitrary. Along a direction that follows no axis, two corners seldom tie.
    askew = axes[0] * 0.83 + axes[1] * 0.31 + axes[-1] * 0.47
    tangent = askew - normal * normal.dot(askew)
    for place in range(MAX_POINTS):
        angle = place * math.tau / MAX_POINTS
        direction = tangent * math.cos(angle) + normal.normal_with(tangent) * math.sin(angle)
        best = place
        for i in range(place, count):
            if points[i].point.dot(direction) > points[best].point.dot(direction):
                best = i
        swap(points, place, best)


@helper
def deepest_of(points: Records[ManifoldPoint], count: int) -> int:
    """Which of the first ``count`` points has the least gap."""
    deepest = 0
    for i in range(count):
        if points[i].gap < points[deepest].gap:
            deepest = i
    return deepest


@helper
def reduce_points(points: Records[ManifoldPoint], count: int, normal: AnyVector) -> int:
    """Keep the eight outermost points, and return how many there now are.

    The choice must hold still as the bodies tilt a little, or they rock from one set of points to
    another for ever. So the deepest is sure of a place only if the faces are not about level.
    """
    if count <= MAX_POINTS:
        return count
    outermost_first(points, count, normal)
    deepest_kept = deepest_of(points, MAX_POINTS)
    deepest = deepest_of(points, count)
    for i in range(MAX_POINTS):
        rise = points[i].gap - points[deepest].gap
        if rise > LEVEL_SLOPE * length(points[i].point - points[deepest].point):
            # The faces are tilted, so the deepest of all replaces the deepest that was kept.
            swap(points, deepest_kept, deepest)
            break
    return MAX_POINTS
