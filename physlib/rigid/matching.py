"""Contact matching: each point of a new manifold inherits the forces of the old point that it was.

A point is known again by its *anchor*, which is where it lies on the smaller of the two bodies.
"""

from typing import NamedTuple

from physlib.compiling import helper
from physlib.compiling.records import Record, Records
from physlib.geometry.manifold_points import ManifoldBuffers
from physlib.geometry.time_of_impact import Sweep
from physlib.rigid.state import ContactPoint, State, points_of, relative_velocity
from physlib.vectors import AnyVector

MATCH_DISTANCE = 0.25  # a point is the same as an old one within this fraction of max_extent


class Match(Record):
    """What a new point inherits. It waits here, since new points are written over old ones."""

    local_point: AnyVector
    normal_force: float
    friction_force: AnyVector


class Scratch(NamedTuple):
    """Working space for one pair. A search leaves its points in ``buffers.points``."""

    buffers: ManifoldBuffers
    matches: Records[Match]


@helper
def keep_points(
    state: State, scratch: Scratch, c: int, a: Sweep, b: Sweep, count: int, time: float
) -> None:
    """Give a contact the points that were found for ``time``, with their gaps as they are now."""
    contact = state.contacts[c]
    normal = contact.normal
    match_points(points_of(state, c), scratch, a, b, count)
    contact.point_count = count
    points = points_of(state, c)
    for k in range(count):
        point = points[k]
        found = scratch.buffers.points[k]
        match = scratch.matches[k]
        point.local_point = match.local_point
        point.arm_a = arm_to(a, found.point, normal, time)
        point.arm_b = arm_to(b, found.point, -normal, time)
        bodies = state.bodies[contact.a], state.bodies[contact.b]
        approach_speed = -relative_velocity(*bodies, point.arm_a, point.arm_b).dot(normal)
        contact.approach_speed = max(contact.approach_speed, approach_speed)
        point.gap = found.gap + approach_speed * time  # worked back from then to now
        point.normal_force = match.normal_force
        # Friction lies along the surface, which may have tilted.
        point.friction_force = match.friction_force - normal * normal.dot(match.friction_force)


@helper
def match_points(
    old_points: Records[ContactPoint], scratch: Scratch, a: Sweep, b: Sweep, count: int
) -> None:
    smaller = a.proxy if a.proxy.shape.max_extent <= b.proxy.shape.max_extent else b.proxy
    size = smaller.shape.max_extent
    to_own_axes = smaller.rotation.inverse()
    zero = a.velocity * 0.0
    for k in range(count):
        match = scratch.matches[k]
        match.local_point = to_own_axes.rotate(scratch.buffers.points[k].point - smaller.position)
        if size == 0:  # a ball has one point, which stays the same point as the ball rolls
            match.local_point = zero
        match.normal_force = 0.0
        match.friction_force = zero
        nearest = nearest_point(old_points, match.local_point, MATCH_DISTANCE * size)
        if nearest >= 0:
            old = old_points[nearest]
            match.normal_force = old.normal_force
            match.friction_force = old.friction_force
            old.normal_force = 0.0  # so that no second point inherits the same forces
            old.friction_force = zero


@helper
def nearest_point(points: Records[ContactPoint], local_point: AnyVector, within: float) -> int:
    """Which of some points is nearest to an anchor, or −1 if none is within this distance (m)."""
    nearest = -1
    least = within * within
    for k in range(len(points)):
        offset = points[k].local_point - local_point
        if offset.dot(offset) <= least:
            nearest = k
            least = offset.dot(offset)
    return nearest


@helper
def arm_to(sweep: Sweep, point: AnyVector, outward: AnyVector, time: float) -> AnyVector:
    """From a centre of mass to a point, at a time. On a ball that is always along the normal."""
    if sweep.proxy.shape.max_extent == 0:
        return outward * sweep.proxy.shape.radius
    return point - (sweep.proxy.position + sweep.velocity * time)
