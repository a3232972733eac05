"""The narrow phase: each near pair's *manifold*, which is its normal and its points of contact.

For each pair, ``collide`` does one of two things.

- If the pair has hardly moved, it keeps the manifold and updates the gaps. So a resting pile costs
  little, and nor does a pair that cannot yet have closed its gap.
- Otherwise it finds a new manifold, and matches each new point to an old one. The point inherits
  the old one's forces, for the solver to warm start from.

Points are found before they touch. One with a gap is *speculative*: the solver lets the gap close,
and no more. For a fast pair, the points are found where the two will be at their time of impact,
so nothing tunnels. But a bounce may send a fast body somewhere that nobody has looked. So each pair
also says for how long its manifold is *safe*, and the world steps no further than that.

A ``Sweep`` is a placed core (its ``proxy``) with a steady velocity and spin.
``rotational_speed_bound`` is the most that two sweeps' spins can add to their approach speed. A
``Lookahead`` tells the search for points how far a pair may move: in a straight line, and by a
margin for turning and forces. ``state.py`` explains ``min_extent`` and ``max_extent``.
"""

import math

from physlib.compiling import helper, lean_kernel
from physlib.compiling.on_demand import on_demand
from physlib.geometry.clipping import NO_FACE
from physlib.geometry.manifold import Lookahead, find_manifold, speculative_distance
from physlib.geometry.manifold_points import ManifoldBuffers
from physlib.geometry.proxies import ShapeTables, proxy_of
from physlib.geometry.sat import gap_along
from physlib.geometry.seams import (
    face_gap,
    is_real_normal,
    least_gap,
    plane_manifold,
    skimmed_face,
)
from physlib.geometry.time_of_impact import (
    Sweep,
    advance_to_impact,
    proxy_at,
    rotational_speed_bound,
)
from physlib.rigid.broad_phase import SLOP
from physlib.rigid.contacts import TINY
from physlib.rigid.matching import Scratch, keep_points
from physlib.rigid.state import (
    DYNAMIC,
    STATIC,
    BodyState,
    Contact,
    State,
    points_of,
    relative_velocity,
)
from physlib.vectors import length

MAX_ADVANCES = 64  # steps of conservative advancement
REUSE_TRAVEL = 0.004  # a pair that moves less than this fraction of min_extent keeps its manifold
FAST_TRAVEL = 0.5  # one that moves more than this fraction needs a time of impact
TOUCHING_GAP = 0.02  # a gap below this fraction of the slop counts as touching
SLIDING_APPROACH = 0.05  # a point only slides if less than this fraction of its speed is approach


@lean_kernel
def collide(
    state: State, scratch: Scratch, first: int, last: int, dt: float, is_new_step: bool
) -> float:
    """Update a range of the contacts. Returns the longest step that is safe, up to ``dt`` (s)."""
    safe = dt
    for c in range(first, last):
        contact = state.contacts[c]
        a = state.bodies[contact.a]
        b = state.bodies[contact.b]
        is_awake = may_move(a) or may_move(b) or contact.is_ignored or contact.leeway == -math.inf
        if is_new_step:
            contact.was_touching = contact.impulse > 0
            contact.impulse = (
                0.0 if is_awake else min(contact.impulse, TINY)
            )  # sleepers still touch
            contact.approach_speed = 0.0
        if contact.is_ignored or not is_awake or reuse_manifold(state, c, a, b, dt):
            continue
        if a.max_extent + b.max_extent == 0:
            safe = min(safe, collide_balls(state, c, a, b, dt))
        else:
            safe = min(safe, collide_parts(state, scratch, c, dt))
    return safe


@helper
def may_move(body: BodyState) -> bool:
    return not body.asleep and body.kind != STATIC


@helper
def reuse_manifold(state: State, c: int, a: BodyState, b: BodyState, dt: float) -> bool:
    """If a pair has stayed within its leeway and will again, update its gaps, and return True."""
    contact = state.contacts[c]
    moved = b.delta_position - a.delta_position  # in the last step
    contact.leeway -= length(moved) + a.turn_travel + b.turn_travel
    # Forces speed a pair up only if no contact point holds it still.
    gain = 0.0 if contact.point_count else max(a.pull, b.pull) * dt
    if (length(b.velocity - a.velocity) + gain + a.turn_speed + b.turn_speed) * dt > contact.leeway:
        return False
    for point in points_of(state, c):
        turned = b.delta_rotation.cross(point.arm_b) - a.delta_rotation.cross(point.arm_a)
        point.gap += contact.normal.dot(moved + turned)
    return True


@helper
def lookahead_of(state: State, contact: Contact, dt: float) -> Lookahead:
    """The margin is the most that turning and forces can add to the straight move."""
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    horizon = dt if state.settings.continuous else 0.0
    by_turning = (a.turn_speed + b.turn_speed) * horizon
    by_forces = max(a.pull, b.pull) * horizon * horizon  # one may fall while the other is held
    move = (b.velocity - a.velocity) * horizon
    return Lookahead(move, by_turning + by_forces, SLOP * contact.min_extent)


@helper
def safe_travel(state: State, contact: Contact) -> float:
    """A body that moves less than this cannot get its centre past the middle of any other (m)."""
    return contact.min_extent + state.thinnest


@helper
def collide_balls(state: State, c: int, a: BodyState, b: BodyState, dt: float) -> float:
    """Two balls have one point, along the line of centres where they will meet or pass nearest."""
    contact = state.contacts[c]
    move, margin, slop = lookahead_of(state, contact, dt)
    offset = b.position - a.position
    radii = a.bounding_radius + b.bounding_radius
    # They touch when |offset + t move| = radii, which is  A t² − 2B t + C = 0.
    A = move.dot(move)
    B = -offset.dot(move)
    C = offset.dot(offset) - radii * radii
    nearest = offset
    if B > 0 and C > 0:  # approaching, and still apart
        root = math.sqrt(max(B * B - A * C, 0.0))  # with no root, B/A is the nearest approach
        nearest = offset + move * min((B - root) / A, 1.0)
    distance = length(nearest)
    if distance > radii + slop + margin:
        contact.point_count = 0
        contact.leeway = length(offset) - radii - slop
        return dt

    is_new = contact.point_count == 0
    normal = nearest * (1 / distance) if distance > 0 else offset.up()
    travel = math.sqrt(A)
    approach_speed = (a.velocity - b.velocity).dot(normal)
    contact.normal = normal
    contact.point_count = 1
    contact.leeway = REUSE_TRAVEL * contact.min_extent - travel
    contact.approach_speed = max(contact.approach_speed, approach_speed)
    point = points_of(state, c)[0]
    point.gap = offset.dot(normal) - radii
    point.arm_a = normal * a.bounding_radius
    point.arm_b = normal * -b.bounding_radius
    if is_new:
        point.normal_force = 0.0
        point.friction_force = normal * 0.0
    point.friction_force -= normal * normal.dot(point.friction_force)  # the surface has tilted
    return dt if travel < safe_travel(state, contact) else time_past_hit(state, c, 0.0, travel, dt)


@on_demand("collision detection for rigid bodies")
def collide_parts(state: State, scratch: Scratch, c: int, dt: float) -> float:
    """Give any other contact a new manifold. Returns for how long that is safe (s)."""
    contact = state.contacts[c]
    a, b = sweeps_of(state, contact)
    turning = rotational_speed_bound(a, b)
    if contact.point_count == 0 and stays_apart(state, contact, a, b, dt):
        return dt
    if state.settings.continuous and turning * dt > safe_travel(state, contact):
        # A manifold is right only for a small turn, so look less far ahead.
        first_touch = time_of_impact(state.tables, a, b, dt, SLOP * contact.min_extent, False)
        soon = 0.5 * safe_travel(state, contact) / turning
        if first_touch > soon:  # they need no manifold yet
            contact.point_count = 0
            contact.leeway = -math.inf
            return min(first_touch, dt)
        dt = soon

    move, margin, slop = lookahead_of(state, contact, dt)
    travel = length(move) + (turning * dt if state.settings.continuous else 0.0)
    time = 0.0
    if travel > FAST_TRAVEL * contact.min_extent:
        time = time_of_impact(state.tables, a, b, dt, slop, True)
    contact.leeway = REUSE_TRAVEL * contact.min_extent - travel
    if time == math.inf:  # they will miss each other
        contact.point_count = 0
        return dt
    remaining = Lookahead(move * (1 - time / dt), margin, slop)
    contact.normal, count = find_manifold(
        state.tables, proxy_at(a, time), proxy_at(b, time), remaining, scratch.buffers
    )
    if count and a.proxy.shape.is_facet:
        count = smooth_facet(state, contact, a, b, time, remaining, count, scratch.buffers)
    elif count and travel > slop and is_sliding_on_scenery(state, contact):
        count = smooth_seam(state, contact, a, b, time, dt, count, scratch.buffers)
    keep_points(state, scratch, c, a, b, count, time)
    return dt if travel < safe_travel(state, contact) else time_past_hit(state, c, time, travel, dt)


@helper
def sweeps_of(state: State, contact: Contact) -> tuple[Sweep, Sweep]:
    """A pair's two moving cores. Measuring from a's centre keeps the rounding errors small."""
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    shape_a = state.parts[contact.part_a].shape
    shape_b = state.parts[contact.part_b].shape
    proxy_a = proxy_of(state.tables, shape_a, a.position * 0.0, a.rotation)
    proxy_b = proxy_of(state.tables, shape_b, b.position - a.position, b.rotation)
    return Sweep(proxy_a, a.velocity, a.spin), Sweep(proxy_b, b.velocity, b.spin)


@helper
def stays_apart(state: State, contact: Contact, a: Sweep, b: Sweep, dt: float) -> bool:
    """The axis that separated a pair last time usually still does, and is far quicker to try."""
    move, margin, slop = lookahead_of(state, contact, dt)
    contact.leeway = gap_along(state.tables, a.proxy, b.proxy, contact.normal) - slop
    return contact.leeway + min(contact.normal.dot(move), 0.0) > margin


@on_demand("the time of impact of fast bodies")
def time_of_impact(
    tables: ShapeTables, a: Sweep, b: Sweep, dt: float, slop: float, must_touch: bool
) -> float:
    """When two cores come within the slop (s) or, if they go on to touch and must, when they do."""
    time = math.inf
    for near in slop, TOUCHING_GAP * slop:
        found = advance_to_impact(tables, a, b, dt, near, MAX_ADVANCES)
        if found == math.inf:
            break
        time = found
        if time == 0 or not must_touch:
            break
    return time


@helper
def time_past_hit(state: State, c: int, time: float, travel: float, dt: float) -> float:
    """A fast pair hits no sooner than ``time``. Stop just after, to see where it is going next."""
    contact = state.contacts[c]
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    soonest = math.inf  # which it stays if all the points just slide
    if contact.point_count == 0 and a.turn_speed + b.turn_speed > 0:
        soonest = 0.0  # a turning shape may bring a corner round at any moment
    for point in points_of(state, c):
        velocity = relative_velocity(b, a, point.arm_b, point.arm_a)
        approach_speed = velocity.dot(contact.normal)
        if approach_speed > SLIDING_APPROACH * length(velocity):
            soonest = min(soonest, max(point.gap, 0.0) / approach_speed)
    return min(max(time, soonest) + 0.5 * safe_travel(state, contact) * dt / travel, dt)


# Seams: ``geometry/seams.py`` has the method. Each of these may replace a manifold of ``count``
# points that was found for ``time``, and returns the new count.


@on_demand("collision detection for terrain")
def smooth_facet(
    state: State,
    contact: Contact,
    a: Sweep,
    b: Sweep,
    time: float,
    lookahead: Lookahead,
    count: int,
    buffers: ManifoldBuffers,
) -> int:
    """If the normal is not one of the terrain's, use the facet's own."""
    tables = state.tables
    facet = proxy_at(a, time)
    other = proxy_at(b, time)
    face = facet.shape.first_face
    outwards = facet.rotation.rotate(tables.faces[face].normal)
    is_behind = contact.normal.dot(outwards) < 0
    overlaps = least_gap(buffers, count) < -lookahead.slop
    is_buried = is_behind and overlaps
    if not is_buried and is_real_normal(tables, facet, other, contact.normal):
        return count
    is_clear = face_gap(tables, a.proxy, face, b.proxy) > -lookahead.slop
    if is_behind and not (is_buried or is_clear):  # it is on the far side of a thin ridge
        return 0
    velocity = b.velocity - a.velocity
    is_coming = max(contact.normal.dot(velocity), outwards.dot(velocity)) < 0
    max_gap = speculative_distance(lookahead)
    contact.normal, count = plane_manifold(
        tables, facet, other, face, max_gap, is_clear and is_coming, buffers
    )
    return count


@helper
def is_sliding_on_scenery(state: State, contact: Contact) -> bool:
    """Is one body held up by something, and the other one that may be part of a surface?"""
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    return (is_scenery(a) and b.is_supported > 0) or (is_scenery(b) and a.is_supported > 0)


@helper
def is_scenery(body: BodyState) -> bool:
    return body.kind != DYNAMIC or body.last_part > body.first_part + 1


@helper
def smooth_seam(
    state: State,
    contact: Contact,
    a: Sweep,
    b: Sweep,
    time: float,
    dt: float,
    count: int,
    buffers: ManifoldBuffers,
) -> int:
    """If the slider is about to hit a corner of a face that it is skimming, use that face."""
    lookahead = lookahead_of(state, contact, dt)
    if contact.normal.dot(lookahead.translation) >= 0:
        return count
    sign = 1.0 if is_scenery(state.bodies[contact.a]) else -1.0
    part, slider = (a, b) if sign > 0 else (b, a)
    move = lookahead.translation * sign
    face = skimmed_face(state.tables, part.proxy, slider.proxy, move, lookahead.slop)
    if face == NO_FACE:
        return count
    outwards = part.proxy.rotation.rotate(state.tables.faces[face].normal)
    if outwards.dot(contact.normal) * sign > 1 - 1e-9:  # it has that face already
        return count
    max_gap = speculative_distance(lookahead)
    normal, count = plane_manifold(
        state.tables, proxy_at(part, time), proxy_at(slider, time), face, max_gap, True, buffers
    )
    contact.normal = normal * sign
    return count
