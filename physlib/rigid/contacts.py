"""Contacts, by sequential impulses, which mathematicians call projected Gauss-Seidel.

Each point of each manifold is one *contact constraint*: its gap must not become negative. The
solver takes the constraints one at a time, and gives each the impulse that would satisfy it if it
were alone. Each keeps its *accumulated impulse*, and it is this sum that is clamped:

    normal impulse ≥ 0                              a contact can push, and never pull
    |friction impulse| ≤ μ × normal impulse         Coulomb's law

A step prepares the constraints. Each substep then warm starts them, solves them softly (see
``constraints.py``), and relaxes them once the bodies have moved. Last, their forces are stored.

Read each function as if it took one contact at a time. In fact it takes four, in the four lanes of
the processor's SIMD instructions, and ``layout.py`` sees to it that they have no dynamic body in
common. Lanes cannot branch, so ``if_negative(x, then, otherwise)`` stands for an ``if``, and
``greatest`` and ``least`` for max and min. ``gather(bodies, i)`` is ``bodies[i]``.

Source: Catto, "Iterative Dynamics with Temporal Coherence" (2005) and "Solver2D" (2024).
"""

from typing import NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.branchless import greatest, if_negative, least, root
from physlib.compiling.lanes import WIDTH, gather, in_lanes
from physlib.compiling.records import Records
from physlib.effective_mass import angular_term
from physlib.geometry.manifold_points import max_manifold_points
from physlib.rigid.constraints import Softness, warm_start_force
from physlib.rigid.state import BodyState, ContactConstraint, ContactPoint, Manifold, State
from physlib.vectors import AnyVector, Spin

DEEPEST = 0.4  # of a body's bounding radius: a deeper overlap is eased out no faster than this
TOUCHING_DEPTH = 1e-9  # of min_extent: a deeper overlap is a touch, even with no impulse
TINY = 1e-150  # added to a divisor that may be zero


class Contacts(NamedTuple):
    """Those that are being solved. ``numbers`` has the contact in each lane of each manifold."""

    numbers: np.ndarray
    manifolds: Records[Manifold]
    constraints: Records[ContactConstraint]


class Motions(NamedTuple):
    """The velocities of a pair's two bodies, or else how far they have moved."""

    linear_a: AnyVector
    angular_a: Spin
    linear_b: AnyVector
    angular_b: Spin


@helper
def solve_contacts(
    bodies: Records[BodyState], contacts: Contacts, softness: Softness, h: float
) -> None:
    """One iteration, in a substep of h seconds: solve each contact as if it were alone."""
    inverse_h = 1 / h
    for manifold in contacts.manifolds:
        velocities = read_velocities(bodies, manifold)
        for k in range(manifold.first, manifold.last):
            constraint = contacts.constraints[k]
            gap = constraint.gap
            # A soft contact eases an overlap out. A gap may close in this substep, and no more.
            bias_velocity = gap * if_negative(gap, softness.bias_rate, inverse_h)
            mass_scale = if_negative(gap, softness.mass_scale, 1.0)
            approach_speed = -opening(manifold, constraint, velocities)
            excess = approach_speed - bias_velocity

            old = constraint.normal_impulse
            accumulated = mass_scale * (old + constraint.effective_mass * excess)
            accumulated = greatest(accumulated, 0.0)  # a contact can push, and never pull
            velocities = after_normal_impulse(velocities, manifold, constraint, accumulated - old)
            constraint.normal_impulse = accumulated
        write_velocities(bodies, manifold, velocities)


@helper
def relax_contacts(bodies: Records[BodyState], contacts: Contacts, h: float, is_last: bool) -> None:
    """One iteration after the move. It is rigid, eases no overlap out, and solves the friction.

    It takes each manifold's points backwards. Going round a face in the same direction as solving
    does would stir it, and a stack would start to whirl by itself.
    """
    inverse_h = 1 / h
    counted = 1.0 if is_last else 0.0
    for manifold in contacts.manifolds:
        velocities = read_velocities(bodies, manifold)
        moves = read_moves(bodies, manifold)
        for k in range(manifold.last - 1, manifold.first - 1, -1):
            constraint = contacts.constraints[k]
            # The gap follows from how far the bodies have moved, so it needs no narrow phase.
            gap = constraint.start_gap + opening(manifold, constraint, moves)
            excess = -opening(manifold, constraint, velocities) - greatest(gap, 0.0) * inverse_h

            old = constraint.normal_impulse
            accumulated = greatest(old + constraint.effective_mass * excess, 0.0)
            accumulated = if_negative(-old, accumulated, 0.0)  # only what has pushed is relaxed
            friction = solve_friction(manifold, constraint, velocities, accumulated)
            # Both at once, so that the processor need not finish one before it starts the other.
            change = friction - constraint.friction_impulse
            velocities = after_impulses(velocities, manifold, constraint, accumulated - old, change)
            constraint.gap = gap
            constraint.normal_impulse = accumulated
            constraint.friction_impulse = friction
            constraint.total_impulse += accumulated * counted
        write_velocities(bodies, manifold, velocities)


@helper
def solve_friction(
    manifold: Manifold, constraint: ContactConstraint, velocities: Motions, normal_impulse: float
) -> AnyVector:
    """The accumulated impulse that would stop the sliding, cut down to μ × the normal impulse."""
    of_a = velocities.linear_a + velocities.angular_a.cross(constraint.arm_a)
    of_b = velocities.linear_b + velocities.angular_b.cross(constraint.arm_b)
    velocity = of_b - of_a
    sliding = velocity - manifold.normal * manifold.normal.dot(velocity)
    accumulated = constraint.friction_impulse - sliding * constraint.tangent_mass
    limit = manifold.friction * normal_impulse
    return accumulated * least(limit / (root(accumulated.dot(accumulated)) + TINY), 1.0)


@helper
def warm_start_contacts(bodies: Records[BodyState], contacts: Contacts) -> None:
    """Begin from the impulses that worked last time. A resting stack then needs no more."""
    for manifold in contacts.manifolds:
        velocities = read_velocities(bodies, manifold)
        for k in range(manifold.first, manifold.last):
            constraint = contacts.constraints[k]
            impulses = constraint.normal_impulse, constraint.friction_impulse
            velocities = after_impulses(velocities, manifold, constraint, *impulses)
        write_velocities(bodies, manifold, velocities)


@helper
def cold_start_contacts(contacts: Contacts) -> None:
    """Begin from nothing, to see what warm starting buys."""
    for constraint in contacts.constraints:
        constraint.normal_impulse = 0.0
        constraint.friction_impulse = constraint.friction_impulse * constraint.normal_impulse


# What an impulse does, and what a motion does to a gap


@helper
def opening(manifold: Manifold, constraint: ContactConstraint, motions: Motions) -> float:
    """How fast some velocities open a gap (m/s), or how far some moves have opened it (m)."""
    turning = constraint.lever_b.dot(motions.angular_b) - constraint.lever_a.dot(motions.angular_a)
    return manifold.normal.dot(motions.linear_b - motions.linear_a) + turning


@helper
def after_normal_impulse(
    velocities: Motions, manifold: Manifold, constraint: ContactConstraint, impulse: float
) -> Motions:
    """b gets an impulse along the normal (N·s), and a gets its opposite."""
    return Motions(
        velocities.linear_a - manifold.normal * manifold.inverse_mass_a * impulse,
        velocities.angular_a - manifold.inverse_inertia_a.spin_from(constraint.lever_a) * impulse,
        velocities.linear_b + manifold.normal * manifold.inverse_mass_b * impulse,
        velocities.angular_b + manifold.inverse_inertia_b.spin_from(constraint.lever_b) * impulse,
    )


@helper
def after_impulses(
    velocities: Motions,
    manifold: Manifold,
    constraint: ContactConstraint,
    normal_impulse: float,
    friction_impulse: AnyVector,
) -> Motions:
    """The same, with friction too."""
    impulse = manifold.normal * normal_impulse + friction_impulse
    moment_a = constraint.lever_a * normal_impulse + constraint.arm_a.moment(friction_impulse)
    moment_b = constraint.lever_b * normal_impulse + constraint.arm_b.moment(friction_impulse)
    return Motions(
        velocities.linear_a - impulse * manifold.inverse_mass_a,
        velocities.angular_a - manifold.inverse_inertia_a.spin_from(moment_a),
        velocities.linear_b + impulse * manifold.inverse_mass_b,
        velocities.angular_b + manifold.inverse_inertia_b.spin_from(moment_b),
    )


@helper
def read_velocities(bodies: Records[BodyState], manifold: Manifold) -> Motions:
    a = gather(bodies, manifold.a)
    b = gather(bodies, manifold.b)
    return Motions(a.velocity, a.spin, b.velocity, b.spin)


@helper
def write_velocities(bodies: Records[BodyState], manifold: Manifold, velocities: Motions) -> None:
    a = gather(bodies, manifold.a)
    b = gather(bodies, manifold.b)
    a.velocity, a.spin, b.velocity, b.spin = velocities


@helper
def read_moves(bodies: Records[BodyState], manifold: Manifold) -> Motions:
    a = gather(bodies, manifold.a)
    b = gather(bodies, manifold.b)
    return Motions(a.delta_position, a.delta_rotation, b.delta_position, b.delta_rotation)


# Before the substeps, and after them


@helper
def prepare_contacts(state: State, contacts: Contacts, h: float) -> None:
    """Work out, once, all that stays the same throughout the step."""
    points_each = max_manifold_points(len(state.gravity))
    for m, manifold in enumerate(contacts.manifolds):
        numbers = in_lanes(contacts.numbers, m * WIDTH)
        contact = gather(state.contacts, numbers)
        manifold.a = contact.a
        manifold.b = contact.b
        a = gather(state.bodies, manifold.a)
        b = gather(state.bodies, manifold.b)
        manifold.normal = contact.normal
        manifold.inverse_mass_a = a.inverse_mass
        manifold.inverse_mass_b = b.inverse_mass
        manifold.inverse_inertia_a = a.inverse_inertia
        manifold.inverse_inertia_b = b.inverse_inertia
        manifold.friction = root(a.friction * b.friction) * (
            1.0 if state.settings.friction else 0.0
        )
        deepest = -DEEPEST * least(a.bounding_radius, b.bounding_radius)
        count = contact.point_count
        for k in range(manifold.last - manifold.first):
            point = gather(state.points, numbers * points_each + k)
            constraint = contacts.constraints[manifold.first + k]
            prepare_constraint(manifold, constraint, point, if_negative(k - count, 1.0, 0.0), h)
            constraint.gap = constraint.start_gap = greatest(point.gap, deepest)
            if points_each > 4:  # one face's points all answer the same motion, and would overreact
                constraint.effective_mass *= least(4 / count, 1.0)


@helper
def prepare_constraint(
    manifold: Manifold, constraint: ContactConstraint, point: ContactPoint, used: float, h: float
) -> None:
    """``used`` is 0 in a lane whose contact has no more points, which is then given no mass.

    The inverse effective masses along any set of perpendicular axes have the same sum. So taking
    the normal's from that sum leaves the tangents': one in 2D, and two in 3D. There, one mass must
    serve for every direction of sliding. It is 1.5 over the tangents' sum, so no correction is more
    than 1.5 times too large, and the sliding always shrinks. In 2D it is 1 over that sum, exactly.
    """
    normal = manifold.normal
    constraint.arm_a = point.arm_a
    constraint.arm_b = point.arm_b
    constraint.lever_a = constraint.arm_a.moment(normal)
    constraint.lever_b = constraint.arm_b.moment(normal)
    along_normal = inverse_effective_mass(manifold, constraint.lever_a, constraint.lever_b)
    along_tangents = -along_normal
    for axis in normal.axes():
        levers = constraint.arm_a.moment(axis), constraint.arm_b.moment(axis)
        along_tangents += inverse_effective_mass(manifold, *levers)
    constraint.effective_mass = used / along_normal
    constraint.tangent_mass = used * (len(normal) / 2) / along_tangents
    constraint.normal_impulse = point.normal_force * (used * h)
    constraint.friction_impulse = point.friction_force * (used * h)
    constraint.total_impulse = 0.0


@helper
def inverse_effective_mass(manifold: Manifold, lever_a: Spin, lever_b: Spin) -> float:
    """The relative speed that a unit impulse with these levers gives its point (1/kg)."""
    turning_a = angular_term(manifold.inverse_inertia_a, lever_a)
    turning_b = angular_term(manifold.inverse_inertia_b, lever_b)
    return manifold.inverse_mass_a + manifold.inverse_mass_b + (turning_a + turning_b)


@helper
def store_contact_forces(
    state: State, contacts: Contacts, has_impact: bool, h: float, usual_h: float
) -> None:
    """Keep each point's impulses as forces, to warm start from, and find each contact's load.

    A point's *load* is force / (effective mass × min_extent). Over ω², that is how far it sags, as
    a fraction of min_extent. ``substeps.py`` chooses the substeps from it.
    """
    points_each = max_manifold_points(len(state.gravity))
    # Repeated in full in the next step, a blow would throw the bodies apart.
    share_of_growth = 0.5 if has_impact else 1.0
    for m, manifold in enumerate(contacts.manifolds):
        numbers = in_lanes(contacts.numbers, m * WIDTH)
        contact = gather(state.contacts, numbers)
        min_extent = contact.min_extent
        impulse = contact.impulse
        lasting_force = load = impulse * 0.0
        for k in range(manifold.last - manifold.first):
            point = gather(state.points, numbers * points_each + k)
            constraint = contacts.constraints[manifold.first + k]
            old = point.normal_force
            force = greatest(warm_start_force(constraint.normal_impulse, old, h, usual_h), 0.0)
            force = if_negative(
                -constraint.effective_mass, force, 0.0
            )  # its lane may have no point
            lasting = least(old, force)  # what both this step and the last had
            force = lasting + (force - lasting) * share_of_growth
            point.normal_force = force
            point.friction_force = constraint.friction_impulse * (
                force / (constraint.normal_impulse + TINY)
            )
            point.impulse = constraint.total_impulse

            overlap = constraint.start_gap + TOUCHING_DEPTH * min_extent
            impulse += constraint.total_impulse
            impulse += if_negative(overlap * constraint.effective_mass, TINY, 0.0)
            lasting_force += lasting
            load = greatest(load, lasting / (constraint.effective_mass * min_extent + TINY))
        contact.impulse = impulse
        contact.lasting_force = lasting_force
        contact.load = load
