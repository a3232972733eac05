"""Restitution: each bounce is an event, at its own moment within the substep.

A bounce follows Poisson's rule. *Compression* finds the impulses that would just stop the points
that hit. *Expansion* adds e times as much again, where e is the coefficient of restitution. Friction
is then solved, within μ times the whole impulse. Last, the bodies' positions are corrected for the
part of the substep that passed before the hit, so that an elastic ball keeps its energy.

The bodies may be held: by joints, or by contacts with no restitution, as a crate is by the floor.
Those take part as rows that only hold, and do not expand. So a ball bounces off a door.

Taking one bounce at a time is what lets a blow pass down a row of balls. But pairs that have a body
in common and hit at the very same moment are taken together, or the first would be favoured.
``bouncing.py`` finds the bounces and lists their rows.
"""

import math

from physlib.compiling import helper
from physlib.compiling.on_demand import on_demand
from physlib.rigid.bouncing import (
    Bounce,
    gather_bounce,
    link_bodies,
    list_waiting,
    time_of_bounce,
)
from physlib.rigid.contacts import Contacts, opening, read_moves
from physlib.rigid.jacobians import apply_row_impulse, row_velocity
from physlib.rigid.layout import BounceBody, BounceRow, Workspace
from physlib.rigid.state import EQUALITY, Batch, BodyState, State, points_of, relative_velocity
from physlib.vectors import AnyVector, Spin, length

MAX_ROUNDS = 128  # of bounces that cause further bounces, in one substep
PRECISION = 1e-10  # iterating stops once it changes no speed by this fraction of the first change
BUDGET = 40_000  # rows × iterations, at which it stops anyway
FRICTION_ITERATIONS = 12


@on_demand("bounces")
def apply_restitution(
    state: State, work: Workspace, batch: Batch, contacts: Contacts, h: float
) -> None:
    """Bounce a batch's pairs until none is about to hit in this substep."""
    any_bounced = False
    for _ in range(MAX_ROUNDS):
        waiting = list_waiting(state, work, contacts, h)
        if len(waiting) == 0:
            break
        if not any_bounced:
            link_bodies(state, work, batch, contacts)
        any_bounced = True
        for c in waiting:
            time = time_of_bounce(state, c, h)
            if time < math.inf:  # an earlier bounce may have turned it away
                solve_bounce(state, gather_bounce(state, work, c, time, h), time)
    if any_bounced:
        for manifold in contacts.manifolds:  # the corrections have changed the gaps
            moves = read_moves(state.bodies, manifold)
            for constraint in contacts.constraints[manifold.first : manifold.last]:
                constraint.gap = constraint.start_gap + opening(manifold, constraint, moves)


@helper
def solve_bounce(state: State, bounce: Bounce, time: float) -> None:
    """Its points all hit ``time`` (s) into the substep."""
    settle(state, bounce, True, BUDGET)
    for k, row in enumerate(bounce.rows):
        more = bounce.details[k].restitution * row.impulse
        apply_row_impulse(state, row, more)
        row.impulse += more
    settle(state, bounce, False, BUDGET)
    for _ in range(FRICTION_ITERATIONS):
        change = 0.0
        for k, row in enumerate(bounce.rows):
            if bounce.details[k].restitution > 0 and state.settings.friction:
                change += solve_friction(state, bounce.details[k], row.impulse)
        if change == 0:
            break
        settle(state, bounce, False, BUDGET // FRICTION_ITERATIONS)
    for k, row in enumerate(bounce.rows):
        if bounce.details[k].contact >= 0:
            state.contacts[bounce.details[k].contact].impulse += row.impulse
    for before in bounce.bodies:
        correct_position(state.bodies[before.number], before, time)


@helper
def settle(state: State, bounce: Bounce, compressing: bool, budget: int) -> None:
    """Projected Gauss-Seidel, until no row closes. After compression, only those that hold."""
    first_change = 0.0
    for _ in range(budget // (bounce.cost * len(bounce.rows)) + 1):
        change = 0.0
        for k, row in enumerate(bounce.rows):
            details = bounce.details[k]
            if compressing or details.restitution == 0:
                velocity = row_velocity(state, row) + details.gained
                accumulated = row.impulse - details.effective_mass * velocity
                if row.kind != EQUALITY:
                    accumulated = max(accumulated, 0.0)
                apply_row_impulse(state, row, accumulated - row.impulse)
                change = max(change, abs(accumulated - row.impulse) / details.effective_mass)
                row.impulse = accumulated
        first_change = max(first_change, change)
        if change <= PRECISION * first_change:
            break


@helper
def solve_friction(state: State, details: BounceRow, normal_impulse: float) -> float:
    """One iteration towards a point's friction impulse. Returns the size of the change (N·s)."""
    contact = state.contacts[details.contact]
    point = points_of(state, details.contact)[details.point]
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    velocity = relative_velocity(a, b, point.arm_a, point.arm_b)
    sliding = velocity - contact.normal * contact.normal.dot(velocity)
    limit = math.sqrt(a.friction * b.friction) * normal_impulse
    if limit * length(sliding) == 0:
        return 0.0
    # Along the sliding, this effective mass is exact.
    response = velocity_from(a, point.arm_a, sliding) + velocity_from(b, point.arm_b, sliding)
    accumulated = details.friction_impulse - sliding * (
        sliding.dot(sliding) / response.dot(sliding)
    )
    if length(accumulated) > limit:
        accumulated *= limit / length(accumulated)
    change = accumulated - details.friction_impulse
    details.friction_impulse = accumulated
    for body, arm, impulse in (a, point.arm_a, -change), (b, point.arm_b, change):
        body.velocity += impulse * body.inverse_mass
        body.spin += spin_from(body, arm, impulse)
    return length(change) if length(change) > PRECISION * limit else 0.0


@helper
def velocity_from(body: BodyState, arm: AnyVector, impulse: AnyVector) -> AnyVector:
    """What an impulse at a point of a body adds to that point's velocity."""
    return impulse * body.inverse_mass + spin_from(body, arm, impulse).cross(arm)


@helper
def spin_from(body: BodyState, arm: AnyVector, impulse: AnyVector) -> Spin:
    return body.local_inverse_inertia.rotated(body.rotation).spin_from(arm.moment(impulse))


@helper
def correct_position(body: BodyState, before: BounceBody, time: float) -> None:
    """The new velocity will move it for the whole substep, but the old one held until ``time``.

    So move it now by (old − new) × time, and turn it likewise.
    """
    move = (before.velocity - body.velocity) * time
    turn = (before.spin - body.spin) * time
    right_energy = rotational_energy(body, body.spin)
    body.position += move
    body.delta_position += move
    body.rotation = body.rotation.turned(turn)
    body.delta_rotation += turn
    # In 3D the same spin has another energy, now that the body has turned. Keep the energy.
    energy = rotational_energy(body, body.spin)
    if abs(right_energy - energy) > 1e-9 * energy > 0:
        body.spin *= math.sqrt(right_energy / energy)


@helper
def rotational_energy(body: BodyState, spin: Spin) -> float:
    """½ ω · Iω, as the body is turned now (J)."""
    return spin.dot(body.local_inverse_inertia.rotated(body.rotation).momentum_from(spin)) / 2
