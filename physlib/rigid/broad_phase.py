"""The broad phase: which pairs of parts are near enough to need a closer look?

Each convex part has an axis-aligned bounding box, or AABB, and there is a contact for each two
whose boxes overlap. The boxes are *fat*: each has room for a few steps of its body's motion, and a
margin. So a part keeps its box, and its contacts, until it is about to leave it. Then it gets a new
box, and searches two trees for the boxes that this overlaps. One tree has the static parts, and
seldom changes.
"""

import math
from typing import NamedTuple

import numpy as np

from physlib.compiling import helper, lean_kernel
from physlib.compiling.on_demand import on_demand
from physlib.compiling.records import Records
from physlib.geometry import bvh
from physlib.geometry.manifold_points import max_manifold_points
from physlib.motion import BLOWN_UP
from physlib.rigid.filtering import PARTED, groups_collide, is_ignored_pair
from physlib.rigid.state import DRIVEN, DYNAMIC, STATIC, BodyState, Contact, Part, State
from physlib.vectors import AnyVector, length

SLOP = 0.02  # an overlap too small to matter, as a fraction of a part's min_extent
AABB_MARGIN = 0.2  # likewise
STEPS_AHEAD = 3  # of motion that a fat AABB has room for
BLEW_UP = -1  # in place of a count of contacts


class Room(NamedTuple):
    contacts: Records[Contact]  # the state's contacts, and then space for more


@lean_kernel
def update_pairs(state: State, room: Room, dt: float, must_search: bool) -> int:
    """Bring the contacts up to date for the coming ``dt``, and return how many there now are.

    If they would not fit in the room, they are left as they were.
    """
    for body in state.bodies:
        if body.kind < DRIVEN or body.asleep:
            continue
        speed = length(body.velocity)
        spin = length(body.spin)
        if not speed + spin + abs(body.position.largest()) < BLOWN_UP:  # NaN counts too
            return BLEW_UP
        body.turn_speed = spin * body.max_extent
        travel = (speed + body.turn_speed + body.pull * dt) * dt
        if travel > body.leeway:
            must_search |= update_aabbs(state, body, dt)
    return search(state, room.contacts) if must_search else len(state.contacts)


@helper
def aabb_of(state: State, body: BodyState, part: Part) -> tuple[AnyVector, AnyVector]:
    """The lowest and highest corners of the box round a part, with room for the slop."""
    core = state.tables.shapes[part.shape]
    low = body.position.filled_with(math.inf)
    high = -low
    for vertex in state.tables.vertices[core.first_vertex : core.last_vertex]:
        point = body.rotation.rotate(vertex.point)
        low = low.lowest_with(point)
        high = high.highest_with(point)
    slop = 0.0 if core.is_facet else SLOP * core.min_extent
    padding = low.filled_with(core.radius + slop)
    return body.position + low - padding, body.position + high + padding


@helper
def swept(
    body: BodyState, low: AnyVector, high: AnyVector, dt: float
) -> tuple[AnyVector, AnyVector]:
    """A box round all that a part with this box may cover in ``dt``."""
    move = body.velocity * dt
    fall = body.acceleration * dt * dt  # which something may hold it back from
    # However far it turns, no vertex moves by more than the width of its circle.
    turning = low.filled_with(min(body.turn_speed * dt, 2 * body.max_extent))
    low = low.lowest_with(low + move)
    high = high.highest_with(high + move)
    return low.lowest_with(low + fall) - turning, high.highest_with(high + fall) + turning


@helper
def update_aabbs(state: State, body: BodyState, dt: float) -> bool:
    """Give a new fat AABB to each part that is about to leave its own. Returns whether any was."""
    any_moved = False
    body.leeway = math.inf
    for part in state.parts[body.first_part : body.last_part]:
        low, high = aabb_of(state, body, part)
        if room_inside(part, *swept(body, low, high, dt)) < 0:
            margin = low.filled_with(AABB_MARGIN * body.min_extent)
            part.low, part.high = swept(body, low - margin, high + margin, STEPS_AHEAD * dt)
            part.has_moved = any_moved = True
        body.leeway = min(body.leeway, room_inside(part, low, high))
    return any_moved


@helper
def room_inside(part: Part, low: AnyVector, high: AnyVector) -> float:
    """How far a box is from leaving a part's fat AABB (m)."""
    return -(part.low - low).highest_with(high - part.high).largest()


@lean_kernel
def fit_static_parts(state: State) -> None:
    """Give an AABB to each static part that is new, or has been moved by hand."""
    for number in state.static_tree.leaves:
        part = state.parts[number]
        body = state.bodies[part.body]
        if body.leeway < 0:
            part.low, part.high = aabb_of(state, body, part)
            part.has_moved = True
    update_tree(state.static_tree, state.parts)


@on_demand("the broad phase")
def update_tree(tree: bvh.Tree, parts: Records[Part]) -> None:
    bvh.update(tree, parts)


@helper
def search(state: State, room: Records[Contact]) -> int:
    """Make contacts for the parts that have moved, and drop those that they have left behind."""
    update_tree(state.moving_tree, state.parts)
    count = len(state.contacts)
    for body in state.bodies:
        if body.kind == STATIC and body.leeway >= 0:  # the usual case, and a terrain has many parts
            continue
        for number in range(np.int64(body.first_part), body.last_part):
            if state.parts[number].has_moved:
                count = add_pairs(state, state.moving_tree, number, room, count)
                if body.kind == DYNAMIC:
                    count = add_pairs(state, state.static_tree, number, room, count)
                if count > len(room):
                    return count
    count = drop_parted(state, room, count)
    for body in state.bodies:
        if body.kind == STATIC:
            if body.leeway >= 0:
                continue
            body.leeway = 0.0
        for part in state.parts[body.first_part : body.last_part]:
            part.old_low = part.low
            part.old_high = part.high
            part.has_moved = False
    return count


@helper
def add_pairs(state: State, tree: bvh.Tree, number: int, room: Records[Contact], count: int) -> int:
    """Add a contact for each part of a tree that this one has begun to overlap."""
    part = state.parts[number]
    leaf = -1
    while True:
        leaf = bvh.next_overlapping(tree, leaf + 1, part.low, part.high)
        if leaf >= len(tree.nodes):
            return count
        other_number = bvh.box_at(tree, leaf)
        other = state.parts[other_number]
        is_listed = bvh.overlap(part.old_low, part.old_high, other.old_low, other.old_high)
        is_found_twice = other.has_moved and other_number <= number
        if not (is_listed or is_found_twice) and may_collide(state, part, other):
            if count < len(room):
                begin_contact(state, room[count], number, other_number)
            count += 1


@helper
def may_collide(state: State, part: Part, other: Part) -> bool:
    a = state.bodies[part.body]
    b = state.bodies[other.body]
    return part.body != other.body and max(a.kind, b.kind) == DYNAMIC and groups_collide(a, b)


@helper
def begin_contact(state: State, contact: Contact, one: int, other: int) -> None:
    """A terrain's facet is always A. Otherwise, A is the part that was added first."""
    contact.part_a = min(one, other)
    contact.part_b = max(one, other)
    if state.tables.shapes[state.parts[contact.part_b].shape].is_facet:
        contact.part_a, contact.part_b = contact.part_b, contact.part_a
    part_a = state.parts[contact.part_a]
    part_b = state.parts[contact.part_b]
    shapes = state.tables.shapes
    contact.a = part_a.body
    contact.b = part_b.body
    contact.min_extent = min(shapes[part_a.shape].min_extent, shapes[part_b.shape].min_extent)
    contact.is_ignored = is_ignored_pair(state.ignored_pairs, contact.a, contact.b)
    contact.point_count = contact.was_touching = contact.colour = 0
    contact.approach_speed = contact.impulse = contact.lasting_force = contact.load = 0.0
    contact.normal = state.gravity.up()
    contact.rolling_torque *= 0.0
    contact.leeway = -math.inf  # so that the narrow phase looks at it


@helper
def drop_parted(state: State, room: Records[Contact], count: int) -> int:
    """Replace each contact whose boxes have parted by the last one, and return the new count.

    One that has only just touched is ignored instead, so that the user can still be told of it.
    """
    each = max_manifold_points(len(state.gravity))
    for c in range(len(state.contacts) - 1, -1, -1):
        contact = room[c]
        a = state.parts[contact.part_a]
        b = state.parts[contact.part_b]
        if contact.is_ignored != PARTED and bvh.overlap(a.low, a.high, b.low, b.high):
            continue
        contact.is_ignored = PARTED
        contact.point_count = 0
        if not (contact.impulse > 0 or contact.was_touching):
            count -= 1
            room[c] = room[count]
            for k in range(room[c].point_count):
                state.points[c * each + k] = state.points[count * each + k]
    return count
