"""Joints, by Lagrange multipliers. Each row of the Jacobian J has an accumulated impulse λ.

The impulses change the bodies' velocities v by M⁻¹ Jᵀ λ, where M holds their masses and inertias.
So the rows' own velocities, J v, change by K λ, where K = J M⁻¹ Jᵀ. An iteration adds the Δλ for
which

    K Δλ = −(J v + bias velocity)

Rows with C = 0, the *equalities*, are solved exactly, a *block* at a time. By default each joint is
a block, and the blocks are taken in turn, as contacts are. The direct solver makes one block of a
whole island. A limit, a rope, a motor or a spring has its own rule for λ, and is solved alone.

A block is solved by Cholesky's method, which writes K as L Lᵀ, with L zero above its diagonal. Two
rows that have no body in common have a zero in K. So row i of L is zero before some column, its
*skyline*, and every loop starts there. That makes a chain cost in proportion to its length.

Source: Catto, "Iterative Dynamics with Temporal Coherence" (2005) and "Soft Constraints" (2011).
"""

import math

import numpy as np

from physlib.compiling import helper
from physlib.compiling.on_demand import on_demand
from physlib.rigid.constraints import JOINT_FREQUENCY, RIGID, Softness, warm_start_force
from physlib.rigid.jacobians import apply_row_impulse, inverse_mass_of, row_velocity, update_rows
from physlib.rigid.layout import Workspace, joints_of, list_equalities
from physlib.rigid.state import (
    ELASTIC,
    EQUALITY,
    INEQUALITY,
    MOTOR,
    UNUSED,
    Batch,
    JacobianRow,
    JointState,
    State,
    rows_of,
)
from physlib.rigid.substeps import link_length

REDUNDANT = 1e-9  # a row with less than this fraction of its K_ii left repeats earlier rows
FOLLOWED = 0.25  # rad a substep: a spring that vibrates faster cannot be followed, and is damped


@on_demand("the joint solver")
def prepare_joints(state: State, work: Workspace, batch: Batch, h: float) -> None:
    """Start from the last step's forces."""
    batch.equalities = list_equalities(state, work, batch)
    update_joints(state, work, batch)
    for j in joints_of(work, batch):
        for row in rows_of(state, state.joints[j]):
            row.impulse = 0.0 if row.kind == UNUSED else row.force * h


@on_demand("the joints' Jacobians")
def update_joints(state: State, work: Workspace, batch: Batch) -> None:
    """J, and so K, changes whenever the bodies move."""
    for j in joints_of(work, batch):
        update_rows(state, state.joints[j])
    factor(state, work.matrix, work.equalities[: batch.equalities])


@on_demand("")
def warm_start_joints(state: State, work: Workspace, batch: Batch) -> None:
    for j in joints_of(work, batch):
        for row in rows_of(state, state.joints[j]):
            if not state.settings.warm_starting:
                row.impulse = 0.0
            if row.impulse != 0:
                apply_row_impulse(state, row, row.impulse)


@on_demand("")
def solve_joints(state: State, work: Workspace, batch: Batch, softness: Softness, h: float) -> None:
    """One iteration: soft before the move, and ``RIGID`` when relaxing after it."""
    relaxing = softness.bias_rate == RIGID.bias_rate
    for j in joints_of(work, batch):
        joint = state.joints[j]
        # Backwards puts the motor first, so that the limits have the last word.
        for number in range(joint.last_row - 1, joint.first_row - 1, -1):
            row = state.rows[number]
            accumulated = row.impulse
            if row.kind == MOTOR:
                accumulated = motor_impulse(state, joint, row, h)
            elif row.kind == INEQUALITY and (row.impulse > 0 or not relaxing):
                accumulated = limit_impulse(state, row, softness, h, relaxing)
            elif row.kind == ELASTIC and not relaxing:
                accumulated = spring_impulse(state, joint, row, h)
            if accumulated != row.impulse:
                apply_row_impulse(state, row, accumulated - row.impulse)
                row.impulse = accumulated
    equalities = work.equalities[: batch.equalities]
    first = 0
    for last in range(1, len(equalities) + 1):
        if last == len(equalities) or begins_block(state, equalities, last):
            solve_block(state, work.matrix, equalities, first, last, softness, h, relaxing)
            first = last


@on_demand("")
def store_joint_forces(
    state: State, work: Workspace, batch: Batch, h: float, usual_h: float
) -> None:
    """Keep each row's impulse as a force, to warm start from, and find each joint's load.

    Over ω², a load is the error that a row's force causes: in radians, or as a fraction of a link.
    """
    for j in joints_of(work, batch):
        joint = state.joints[j]
        joint.load = 0.0
        link = link_length(state, joint)
        for row in rows_of(state, joint):
            old_force = row.force
            row.force = warm_start_force(row.impulse, old_force, h, usual_h)
            inverse_mass = inverse_mass_of(state, row)
            is_stiff_spring = joint.stiffness * inverse_mass * usual_h**2 > JOINT_FREQUENCY**2
            if row.kind in (EQUALITY, INEQUALITY) or is_stiff_spring:
                lasting_force = min(abs(old_force), abs(row.force))
                scale = link if row.linear.dot(row.linear) > 0 else 1.0
                joint.load = max(joint.load, lasting_force * inverse_mass / scale)


@helper
def arc_bias(row: JacobianRow, h: float, relaxing: bool) -> float:
    """A bias velocity that aims a swinging body along the chord of its arc, and not the tangent.

    In the coming move, C would grow by ½ centripetal × h². Taking that back afterwards would drain
    the swing of energy. When relaxing, the move has been made.
    """
    return 0.0 if relaxing else h / 2 * row.centripetal


@helper
def coupling(state: State, row: JacobianRow, other: JacobianRow) -> float:
    """An entry of K: how much a unit impulse in the other row changes this one's velocity.

    Each body that they have in common adds a term. A row's coupling with itself is its inverse
    effective mass.
    """
    alignment = row.linear.dot(other.linear)
    total = 0.0
    for body, angular, sign in ((row.a, row.angular_a, -1.0), (row.b, row.angular_b, 1.0)):
        linear_term = alignment * state.bodies[body].inverse_mass
        if body == other.a:
            total -= sign * (linear_term + angular.dot(other.spin_per_impulse_a))
        elif body == other.b:
            total += sign * (linear_term + angular.dot(other.spin_per_impulse_b))
    return total


@helper
def motor_impulse(state: State, joint: JointState, row: JacobianRow, h: float) -> float:
    """What a motor needs to reach its speed, within its strength. It stops at the joint's limits."""
    fastest = max(joint.upper_limit - joint.coordinate, 0.0) / h
    slowest = min(joint.lower_limit - joint.coordinate, 0.0) / h
    speed = min(max(joint.motor_speed, slowest), fastest)
    accumulated = row.impulse + (speed - row_velocity(state, row)) / inverse_mass_of(state, row)
    limit = joint.motor_strength * h
    return min(max(accumulated, -limit), limit)


@helper
def limit_impulse(
    state: State, row: JacobianRow, softness: Softness, h: float, relaxing: bool
) -> float:
    """A limit or a rope is solved just as a contact is."""
    if row.error > 0:
        bias_velocity = row.error / h
        mass_scale = 1.0
    else:
        bias_velocity = softness.bias_rate * row.error
        mass_scale = softness.mass_scale
    velocity_error = row_velocity(state, row) + bias_velocity + arc_bias(row, h, relaxing)
    return max(mass_scale * (row.impulse - velocity_error / inverse_mass_of(state, row)), 0.0)


@helper
def spring_impulse(state: State, joint: JointState, row: JacobianRow, h: float) -> float:
    """λ = −h (k C + c v′), where v′ = v + K (λ − the old λ) is the velocity that it leaves.

    That is semi-implicit Euler, which keeps a spring's energy, but blows up if ωh passes 2. So a
    spring that is too quick to follow is damped, and is never stiffer than a distance joint.
    """
    K = inverse_mass_of(state, row)
    stiffness = min(joint.stiffness, (JOINT_FREQUENCY / h) ** 2 / K)
    radians = math.sqrt(stiffness * K) * h  # ωh
    damping = joint.damping + stiffness * h * 3 * max(radians - FOLLOWED, 0.0)
    velocity_without = row_velocity(state, row) - K * row.impulse
    return -h * (stiffness * row.error + damping * velocity_without) / (1 + h * damping * K)


@helper
def begins_block(state: State, equalities: np.ndarray, i: int) -> bool:
    """Does a new block start at row i? The direct solver has only one block.

    The iterative one leaves the couplings between joints out of K, so a joint's first row has its
    skyline on the diagonal.
    """
    return state.rows[equalities[i]].skyline == i and not state.settings.direct


@helper
def factor(state: State, L: np.ndarray, equalities: np.ndarray) -> None:
    """K = L Lᵀ, an entry at a time: L_ij = (K_ij − Σ L_ik L_jk) / L_jj, for k < j.

    On the diagonal, L_ii is the square root of that bracket. It is only ever divided by, so its
    inverse is stored.
    """
    for i in range(len(equalities)):
        row = state.rows[equalities[i]]
        for j in range(row.skyline, i + 1):
            other = state.rows[equalities[j]]
            entry = coupling(state, row, other)
            remainder = entry
            for k in range(max(row.skyline, other.skyline), j):
                remainder -= L[row.matrix_offset + k] * L[other.matrix_offset + k]
            if j < i:
                L[row.matrix_offset + j] = remainder * L[other.matrix_offset + j]
            elif remainder > REDUNDANT * entry:
                L[row.matrix_offset + i] = 1 / math.sqrt(remainder)
            else:  # it only repeats other rows, as in a closed loop, and so gets no impulse
                L[row.matrix_offset + i] = 0.0


@helper
def solve_block(
    state: State,
    L: np.ndarray,
    equalities: np.ndarray,
    first: int,
    last: int,
    softness: Softness,
    h: float,
    relaxing: bool,
) -> None:
    """Solve L Lᵀ Δλ = −(J v + bias velocity) in place, for the rows from first up to last."""
    rows = state.rows
    for i in range(first, last):  # forward substitution divides by L
        row = rows[equalities[i]]
        bias_velocity = softness.bias_rate * row.error
        remainder = -(row_velocity(state, row) + bias_velocity + arc_bias(row, h, relaxing))
        for k in range(row.skyline, i):
            remainder -= L[row.matrix_offset + k] * rows[equalities[k]].delta_impulse
        row.delta_impulse = remainder * L[row.matrix_offset + i]
    for i in range(last - 1, first - 1, -1):  # back substitution divides by Lᵀ
        row = rows[equalities[i]]
        row.delta_impulse *= L[row.matrix_offset + i]
        for k in range(row.skyline, i):
            rows[equalities[k]].delta_impulse -= L[row.matrix_offset + k] * row.delta_impulse
        accumulated = softness.mass_scale * (row.impulse + row.delta_impulse)
        apply_row_impulse(state, row, accumulated - row.impulse)
        row.impulse = accumulated
