"""The solver: the impulses that keep bodies apart and joints together, and the move that follows.

The world is divided into islands, and each island's step is cut into substeps of length h. Every
substep does what Box2D's "soft step" does:

1. Bounce any pairs that are about to hit.
2. Integrate the velocities: add what the forces do in h.
3. Warm start: apply the impulses that the last substep needed.
4. Solve each joint and each contact in turn. They are soft, and their bias velocities ease any
   errors out.
5. Integrate the positions.
6. Relax: solve again, rigidly and with no bias, to take back the speed that eased the errors out.
   The contacts' friction is solved here too.

Usually there is just one iteration in each substep. More substeps buy more than the same work spent
on iterations, since a shorter substep also allows stiffer constraints.

Source: Catto, "Solver2D" (2024); Macklin and others, "Small Steps in Physics Simulation" (2019).
"""

import math

from physlib.compiling import helper, lean_kernel
from physlib.rigid.constraints import (
    CONTACT_DAMPING_RATIO,
    CONTACT_FREQUENCY,
    JOINT_DAMPING_RATIO,
    JOINT_FREQUENCY,
    RIGID,
    softness_of,
)
from physlib.rigid.contacts import (
    Contacts,
    cold_start_contacts,
    prepare_contacts,
    relax_contacts,
    solve_contacts,
    store_contact_forces,
    warm_start_contacts,
)
from physlib.rigid.integration import (
    drive_to,
    fly,
    integrate_position,
    integrate_velocity,
    move_exactly_if_free,
)
from physlib.rigid.joint_solver import (
    prepare_joints,
    solve_joints,
    store_joint_forces,
    update_joints,
    warm_start_joints,
)
from physlib.rigid.layout import NO_BATCH, Workspace, bodies_of, contacts_of
from physlib.rigid.restitution import apply_restitution
from physlib.rigid.rolling import relax_rolling, warm_start_rolling
from physlib.rigid.sleep import sleep_if_still
from physlib.rigid.state import DRIVEN, DYNAMIC, Batch, State
from physlib.rigid.turning import turn_arms
from physlib.vectors import length


@lean_kernel
def solve(state: State, work: Workspace, span: float, dt: float) -> None:
    """Move everything on by ``span`` (s): a whole step ``dt``, unless a hit cut that short.

    ``planning.py`` has made the batches, and has listed their members in ``work``.
    """
    for body in state.bodies:
        body.delta_position *= 0.0
        body.delta_rotation *= 0.0
        body.inverse_inertia = body.local_inverse_inertia.rotated(body.rotation).as_matrix()
    for batch in work.batches[: work.totals[0].batches]:
        solve_batch(state, work, batch, span, dt)
    for body in state.bodies:
        if body.kind == DRIVEN:
            drive_to(body, span)
        elif (
            body.kind == DYNAMIC and not body.asleep and work.islands[body.island].batch == NO_BATCH
        ):
            fly(body, span, state.settings.gyroscopic)
        body.turn_travel = length(body.delta_rotation) * body.max_extent
        body.leeway -= length(body.delta_position) + body.turn_travel
    if state.settings.sleeping:
        sleep_if_still(state, work, span)


@helper
def solve_batch(state: State, work: Workspace, batch: Batch, span: float, dt: float) -> None:
    """Prepare, take the substeps, and keep the forces for the next step to start from."""
    number = max(1, math.ceil(batch.substeps * span / dt - 1e-9))
    h = span / number
    # Stiffness follows the substeps of a whole step, so that it is the same in one cut short.
    usual_h = dt / batch.substeps
    has_joints = batch.last_joint > batch.first_joint
    contacts = contacts_of(work, batch)
    prepare_contacts(state, contacts, h)
    if has_joints:
        prepare_joints(state, work, batch, h)
    for substep in range(number):
        take_substep(state, work, batch, contacts, substep, h, usual_h)
    store_contact_forces(state, contacts, batch.has_impact > 0, h, usual_h)
    if has_joints:
        store_joint_forces(state, work, batch, h, usual_h)
    drive_all(state, work, batch, 0.0)  # back to the start, where the next batch expects them


@helper
def take_substep(
    state: State,
    work: Workspace,
    batch: Batch,
    contacts: Contacts,
    substep: int,
    h: float,
    usual_h: float,
) -> None:
    """The six stages at the top of this file."""
    bodies = state.bodies
    has_joints = batch.last_joint > batch.first_joint
    contact_softness = softness_of(CONTACT_FREQUENCY / usual_h, CONTACT_DAMPING_RATIO, h)
    joint_softness = softness_of(JOINT_FREQUENCY / usual_h, JOINT_DAMPING_RATIO, h)
    if batch.has_restitution:
        apply_restitution(state, work, batch, contacts, h)
    integrate_velocities(state, work, batch, h)

    if has_joints:
        warm_start_joints(state, work, batch)
    if batch.has_rolling_friction:
        warm_start_rolling(state, contacts, h)
    if state.settings.warm_starting:
        warm_start_contacts(bodies, contacts)
    else:
        cold_start_contacts(contacts)

    for _ in range(batch.iterations):
        if has_joints:
            solve_joints(state, work, batch, joint_softness, h)
        solve_contacts(bodies, contacts, contact_softness, h)

    integrate_positions(state, work, batch, h)
    drive_all(state, work, batch, (substep + 1) * h)
    if batch.has_turning:  # the velocities are those of the middle of the move, so the arms are too
        turn_arms(bodies, contacts, h if substep else h / 2)

    if has_joints:
        update_joints(state, work, batch)
        solve_joints(state, work, batch, RIGID, h)
    for iteration in range(batch.iterations):
        if batch.has_rolling_friction:
            relax_rolling(state, contacts, h)
        relax_contacts(bodies, contacts, h, iteration == batch.iterations - 1)


@helper
def integrate_velocities(state: State, work: Workspace, batch: Batch, h: float) -> None:
    for i in bodies_of(work, batch):
        body = state.bodies[i]
        integrate_velocity(body, h)
        if batch.has_restitution:
            body.free_velocity = body.velocity


@helper
def integrate_positions(state: State, work: Workspace, batch: Batch, h: float) -> None:
    for i in bodies_of(work, batch):
        body = state.bodies[i]
        body.substep = h
        move = move_exactly_if_free(body, h) if batch.has_restitution else body.velocity * h
        integrate_position(body, move, h, state.settings.gyroscopic)


@helper
def drive_all(state: State, work: Workspace, batch: Batch, time: float) -> None:
    if batch.is_driven:
        for i in work.driven:
            drive_to(state.bodies[i], time)
