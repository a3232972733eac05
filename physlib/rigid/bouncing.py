"""Which pairs are about to bounce, and what else takes part? ``restitution.py`` solves each bounce.

A pair bounces if it meets fast enough to hop: a resting body must not. The rest of a bounce is found
by a breadth-first search, from each of its bodies to the *links* that act on it, which are joints and
contacts. Each point or joint's row that takes part is copied as a row of the Jacobian.
"""

import math
from typing import NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.records import Records
from physlib.rigid.contacts import Contacts
from physlib.rigid.jacobians import inverse_mass_of, set_jacobian
from physlib.rigid.layout import BounceBody, BounceRow, Workspace, bodies_of, joints_of
from physlib.rigid.rolling import is_repeated
from physlib.rigid.state import (
    DYNAMIC,
    EQUALITY,
    INEQUALITY,
    Batch,
    BodyState,
    Contact,
    ContactPoint,
    JacobianRow,
    State,
    points_of,
    relative_velocity,
    rows_of,
)
from physlib.vectors import AnyVector

LEAST_HOP = 0.001  # of min_extent: what would rise by less than this against its load is resting
LEAST_TRAVEL = 1e-6  # of min_extent: and so is what closes by less than this in a substep
SAME_MOMENT = 1e-6  # as a fraction of a substep
SAME_BOUNCE = 0.05  # points that close within this fraction of a substep of a hit take part in it
HOLDING_GAP = 0.002  # of min_extent: a point with less of a gap holds a body that is hit
MAX_ROWS = 512  # in one bounce
MAX_POINTS = 64  # after so many rows, it takes in no more contacts
PILE_COST = 10  # a bounce that reaches into a pile gets this many times fewer iterations
NO_END = -1


class Bounce(NamedTuple):
    bodies: Records[BounceBody]
    rows: Records[JacobianRow]
    details: Records[BounceRow]
    cost: int


@helper
def list_waiting(state: State, work: Workspace, contacts: Contacts, h: float) -> np.ndarray:
    """The contacts that are about to bounce."""
    waiting = work.bouncing.waiting
    count = 0
    for place, c in enumerate(contacts.numbers):
        if (
            not is_repeated(contacts.numbers, place)
            and time_of_bounce(state, np.int64(c), h) < math.inf
        ):
            waiting[count] = c
            count += 1
    return waiting[:count]


@helper
def restitution_of(state: State, contact: Contact) -> float:
    """A pair's coefficient of restitution is the larger of its bodies'."""
    return max(state.bodies[contact.a].restitution, state.bodies[contact.b].restitution)


@helper
def time_of_bounce(state: State, c: int, h: float) -> float:
    """When in this substep a pair bounces (s), or infinity."""
    contact = state.contacts[c]
    time = math.inf
    if restitution_of(state, contact) > 0:
        for point in points_of(state, c):
            time = min(time, time_of_hit(state, contact, point, h))
    return time


@helper
def time_of_hit(state: State, contact: Contact, point: ContactPoint, h: float) -> float:
    """When one point closes (s), if that is in this substep and fast enough to bounce.

    With the approach speed w and acceleration a, it closes when w t + ½ a t² = gap.
    """
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    normal = contact.normal
    gap = max(gap_now(state, contact, point), 0.0)
    speed = -relative_velocity(a, b, point.arm_a, point.arm_b).dot(normal)
    acceleration = (falling(a) - falling(b)).dot(normal)
    if gap >= (speed + max(acceleration, 0.0) * h) * h:  # the solver would not stop it either
        return math.inf
    squared = speed**2 + 2 * acceleration * gap  # the speed at the hit
    pressing = max(abs(a.acceleration.dot(normal)), abs(b.acceleration.dot(normal)))
    pressing = max(pressing, contact.load * contact.min_extent)
    least_speed = max(pressing * h, LEAST_TRAVEL * contact.min_extent / h)
    if speed <= 0 or squared <= max(2 * pressing * LEAST_HOP * contact.min_extent, least_speed**2):
        return math.inf
    return 2 * gap / (speed + math.sqrt(squared))


@helper
def falling(body: BodyState) -> AnyVector:
    """Its acceleration if it is in flight. One that is held has little or none."""
    return body.acceleration * (1.0 if body.substep == 0 else 0.0)


@helper
def gap_now(state: State, contact: Contact, point: ContactPoint) -> float:
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    turned = b.delta_rotation.cross(point.arm_b) - a.delta_rotation.cross(point.arm_a)
    return point.gap + contact.normal.dot(b.delta_position - a.delta_position + turned)


@helper
def link_bodies(state: State, work: Workspace, batch: Batch, contacts: Contacts) -> None:
    """Give each of a batch's bodies the list of its links."""
    for i in bodies_of(work, batch):
        work.bouncing.first_end[i] = NO_END
    for place, c in enumerate(contacts.numbers):
        if not is_repeated(contacts.numbers, place):
            add_link(
                work, np.int64(c), np.int64(state.contacts[c].a), np.int64(state.contacts[c].b)
            )
    for j in joints_of(work, batch):
        add_link(work, len(state.contacts) + j, state.joints[j].a, state.joints[j].b)


@helper
def add_link(work: Workspace, link: int, a: int, b: int) -> None:
    for end, body in (2 * link, a), (2 * link + 1, b):
        work.bouncing.next_end[end] = work.bouncing.first_end[body]
        work.bouncing.first_end[body] = end


@helper
def gather_bounce(state: State, work: Workspace, c: int, time: float, h: float) -> Bounce:
    """Contact c hits at ``time``. Search outwards from it for all that takes part."""
    space = work.bouncing
    work.totals[0].bounces += 1
    mark = work.totals[0].bounces
    space.link_marks[c] = mark
    rows = add_points(state, work, c, 0, time, h)
    bodies = add_bodies(state, work, space.rows[0], 0)
    cost = 1
    searched = 0
    while searched < bodies:
        end = space.first_end[space.bodies[searched].number]
        searched += 1
        while end != NO_END:
            link = end // 2
            end = space.next_end[end]
            if space.link_marks[link] == mark:
                continue
            space.link_marks[link] = mark
            before = rows
            if link >= len(state.contacts):
                if rows < MAX_ROWS:
                    rows = add_joint_rows(state, work, link - len(state.contacts), rows)
            elif rows < MAX_POINTS:
                rows = add_points(state, work, link, rows, time, h)
                if rows > before and rows > MAX_POINTS // 4:
                    cost = PILE_COST
            if rows > before:
                bodies = add_bodies(state, work, space.rows[before], bodies)
    for k in range(rows):
        row = space.rows[k]
        details = space.details[k]
        row.impulse = 0.0
        details.effective_mass = 1 / inverse_mass_of(state, row)
        details.friction_impulse = row.linear * 0.0
        gaining = falling(state.bodies[row.b]) - falling(state.bodies[row.a])
        details.gained = row.linear.dot(gaining) * time
    return Bounce(space.bodies[:bodies], space.rows[:rows], space.details[:rows], cost)


@helper
def add_points(state: State, work: Workspace, c: int, count: int, time: float, h: float) -> int:
    """Add a contact's points that hit at this time, or that hold. Returns the new count of rows."""
    contact = state.contacts[c]
    restitution = restitution_of(state, contact)
    if restitution > 0 and abs(time_of_bounce(state, c, h) - time) > SAME_MOMENT * h:
        return count
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    normal = contact.normal
    for k, point in enumerate(points_of(state, c)):
        velocity = relative_velocity(a, b, point.arm_a, point.arm_b).dot(normal)
        gap = gap_now(state, contact, point)
        if restitution > 0:
            takes_part = gap + velocity * (time + SAME_BOUNCE * h) <= 0
            takes_part |= time_of_hit(state, contact, point, h) <= time + SAME_MOMENT * h
        else:
            takes_part = gap < HOLDING_GAP * contact.min_extent
        if takes_part:
            row = work.bouncing.rows[count]
            row.a = contact.a
            row.b = contact.b
            row.kind = INEQUALITY
            set_jacobian(state, row, normal, point.arm_a.moment(normal), point.arm_b.moment(normal))
            details = work.bouncing.details[count]
            details.contact = c
            details.point = k
            details.restitution = restitution
            count += 1
    return count


@helper
def add_joint_rows(state: State, work: Workspace, j: int, count: int) -> int:
    """A rope or a limit holds only if it is tight. Motors and springs have no time to act."""
    for row in rows_of(state, state.joints[j]):
        if row.kind == EQUALITY or (row.kind == INEQUALITY and (row.impulse > 0 or row.error <= 0)):
            work.bouncing.rows[count] = row
            work.bouncing.details[count].contact = -1
            work.bouncing.details[count].restitution = 0.0
            count += 1
    return count


@helper
def add_bodies(state: State, work: Workspace, row: JacobianRow, count: int) -> int:
    """Add a row's dynamic bodies, if they are new to this bounce. Returns the new count of them."""
    space = work.bouncing
    for i in row.a, row.b:
        body = state.bodies[i]
        if body.kind == DYNAMIC and space.body_marks[i] != work.totals[0].bounces:
            space.body_marks[i] = work.totals[0].bounces
            space.bodies[count].number = i
            space.bodies[count].velocity = body.velocity
            space.bodies[count].spin = body.spin
            count += 1
    return count
