"""Each kind of joint, as a few *rows*. A row is one constraint C, with its row of the Jacobian J:

    dC/dt = J v = linear · (v_b − v_a) + angular_b · ω_b − angular_a · ω_a

With d as the offset from a's anchor to b's, the rows are these.

    distance    |d| − length = 0
    rope        length − |d| ≥ 0
    spring      |d| − length, which Hooke's law acts on
    ball        d · axis = 0, for each of the world's axes; and limit − swing ≥ 0
    weld        a ball's rows, and b's turn from a = 0, about each of the world's axes
    hinge       a ball's rows, and in 3D two that keep the bodies' axes in line;
                angle − lower limit ≥ 0 and upper limit − angle ≥ 0; and a motor
    slider      d · across = 0, for each direction across the rail, and a weld's rows for turning;
                and limits and a motor on the translation, d · rail

An anchor at the arm r moves at v + ω × r. So a row along the unit vector n has linear = n, and
angular = r × n for each body. A row about an axis has that axis as both its angular parts.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.rigid.state import (
    BALL,
    HINGE,
    INEQUALITY,
    MOTOR,
    ROPE,
    SLIDER,
    SPRING,
    UNUSED,
    JacobianRow,
    JointState,
    State,
    relative_velocity,
)
from physlib.vectors import AnyVector, Spin, length


class Anchors(NamedTuple):
    """A joint's two anchors, in the world's axes."""

    arm_a: AnyVector
    arm_b: AnyVector
    offset: AnyVector  # d
    velocity: AnyVector  # its rate of change
    centripetal: AnyVector  # and its acceleration, if both bodies kept their motion


@helper
def update_rows(state: State, joint: JointState) -> None:
    """Work out a joint's rows for where its bodies are now."""
    anchors = anchors_of(state, joint)
    dimensions = len(anchors.offset)
    first = joint.first_row
    if joint.kind <= SPRING:  # or DISTANCE or ROPE
        update_distance_row(state, joint, anchors)
    elif joint.kind == SLIDER:
        update_slider_rows(state, joint, anchors)
    else:
        for k, axis in enumerate(anchors.offset.axes()):
            row = state.rows[first + k]
            set_jacobian(state, row, axis, anchors.arm_a.moment(axis), anchors.arm_b.moment(axis))
            row.error = axis.dot(anchors.offset)
            row.centripetal = axis.dot(anchors.centripetal)
        if joint.kind == BALL:
            update_swing_row(state, joint, first + dimensions)
        elif joint.kind == HINGE:
            if dimensions == 3:
                update_axis_rows(state, joint, first + dimensions)
            update_hinge_angle(state, joint)
        else:
            update_turn_rows(state, joint, first + dimensions)


@helper
def anchors_of(state: State, joint: JointState) -> Anchors:
    a = state.bodies[joint.a]
    b = state.bodies[joint.b]
    arm_a = a.rotation.rotate(joint.anchor_a)
    arm_b = b.rotation.rotate(joint.anchor_b)
    offset = b.position + arm_b - a.position - arm_a
    # An anchor that goes round its centre of mass has the acceleration ω × (ω × r).
    centripetal = b.spin.cross(b.spin.cross(arm_b)) - a.spin.cross(a.spin.cross(arm_a))
    return Anchors(arm_a, arm_b, offset, relative_velocity(a, b, arm_a, arm_b), centripetal)


@helper
def update_distance_row(state: State, joint: JointState, anchors: Anchors) -> None:
    """The one row of a distance joint, a rope or a spring. It lies along the line between them."""
    arm_a, arm_b, offset, velocity, centripetal = anchors
    distance = length(offset)
    direction = offset / distance if distance > 0 else offset.up()
    # Moving sideways at the speed u also parts the anchors, with the acceleration u²/length.
    sideways_squared = velocity.dot(velocity) - direction.dot(velocity) ** 2
    parting = direction.dot(centripetal) + sideways_squared / joint.length

    sign = -1.0 if joint.kind == ROPE else 1.0  # a rope's C is its slack
    linear = direction * sign
    row = state.rows[joint.first_row]
    set_jacobian(state, row, linear, arm_a.moment(linear), arm_b.moment(linear))
    row.error = sign * (distance - joint.length)
    row.centripetal = 0.0 if joint.kind == SPRING else sign * parting


@helper
def update_axis_rows(state: State, joint: JointState, first: int) -> None:
    """b's axis stays at right angles to two directions that are at right angles to a's axis.

    For each, C = axis_b · across. Both vectors turn with their bodies, so
    dC/dt = (axis_b × across) · (ω_b − ω_a).
    """
    rotation_a = state.bodies[joint.a].rotation
    axis_b = state.bodies[joint.b].rotation.rotate(joint.axis_b)
    for k, local in enumerate((joint.reference_a, joint.binormal_a)):
        across = rotation_a.rotate(local)
        set_angular_row(state, first + k, axis_b.dot(across), axis_b.moment(across))


@helper
def update_turn_rows(state: State, joint: JointState, first: int) -> None:
    """b keeps the rotation that it had at first, as a sees it."""
    wanted = state.bodies[joint.a].rotation.composed_with(joint.b_to_a)
    turn = state.bodies[joint.b].rotation.composed_with(wanted.inverse()).as_small_turn()
    for k, axis in enumerate(turn.axes()):
        set_angular_row(state, first + k, turn.dot(axis), axis)


@helper
def update_swing_row(state: State, joint: JointState, number: int) -> None:
    """The *swing* is the angle between the bodies' axes. It grows by turning about their normal."""
    state.rows[number].kind = UNUSED
    if joint.upper_limit < math.inf:
        axis_a = state.bodies[joint.a].rotation.rotate(joint.axis_a)
        axis_b = state.bodies[joint.b].rotation.rotate(joint.axis_b)
        normal = axis_a.moment(axis_b)
        sin = length(normal)
        swing = math.atan2(sin, axis_a.dot(axis_b))
        about = normal * (1 / sin) if sin > 0 else normal.axes()[0]
        set_angular_row(state, number, joint.upper_limit - swing, -about)
        state.rows[number].kind = INEQUALITY


@helper
def update_hinge_angle(state: State, joint: JointState) -> None:
    """Measure a hinge's angle, and set the row of its motor, which is about the pin."""
    rotation_a = state.bodies[joint.a].rotation
    pin = rotation_a.rotate_axis(joint.pin_a)
    reference_a = rotation_a.rotate(joint.reference_a)
    reference_b = state.bodies[joint.b].rotation.rotate(joint.reference_b)
    sin = reference_a.moment(reference_b).dot(pin)
    cos = reference_a.dot(reference_b)
    turned = math.atan2(sin, cos) - joint.coordinate
    # The angle changes by less than half a turn at a time, so it can count whole turns.
    joint.coordinate += turned - 2 * math.pi * math.floor(turned / (2 * math.pi) + 0.5)
    update_limits_and_motor(state, joint, reference_a * 0.0, pin, pin)


@helper
def update_slider_rows(state: State, joint: JointState, anchors: Anchors) -> None:
    """For a direction n that turns with a, C = d · n. So a's arm reaches to b's anchor."""
    a = state.bodies[joint.a]
    arm_a = anchors.arm_a + anchors.offset
    dimensions = len(arm_a)
    for k in range(dimensions - 1):
        across = a.rotation.rotate(joint.binormal_a if k else joint.reference_a)
        row = state.rows[joint.first_row + k]
        set_jacobian(state, row, across, arm_a.moment(across), anchors.arm_b.moment(across))
        row.error = across.dot(anchors.offset)
        turning = a.spin.cross(across)  # dn/dt, which brings in the Coriolis acceleration
        row.centripetal = across.dot(anchors.centripetal) + 2 * turning.dot(anchors.velocity)
        row.centripetal += a.spin.cross(turning).dot(anchors.offset)
    update_turn_rows(state, joint, joint.first_row + dimensions - 1)
    rail = a.rotation.rotate(joint.axis_a)
    joint.coordinate = rail.dot(anchors.offset)
    update_limits_and_motor(state, joint, rail, arm_a.moment(rail), anchors.arm_b.moment(rail))


@helper
def update_limits_and_motor(
    state: State, joint: JointState, linear: AnyVector, angular_a: Spin, angular_b: Spin
) -> None:
    """A joint's last three rows, from the Jacobian of its coordinate. The upper limit's is minus it."""
    lower = state.rows[joint.last_row - 3]
    upper = state.rows[joint.last_row - 2]
    motor = state.rows[joint.last_row - 1]
    lower.kind = INEQUALITY if joint.lower_limit > -math.inf else UNUSED
    upper.kind = INEQUALITY if joint.upper_limit < math.inf else UNUSED
    motor.kind = MOTOR if joint.motor_strength > 0 else UNUSED
    lower.error = joint.coordinate - joint.lower_limit
    upper.error = joint.upper_limit - joint.coordinate
    for row, sign in (lower, 1.0), (upper, -1.0), (motor, 1.0):
        if row.kind != UNUSED:
            set_jacobian(state, row, linear * sign, angular_a * sign, angular_b * sign)


@helper
def set_angular_row(state: State, number: int, error: float, axis: Spin) -> None:
    """A row whose velocity is axis · (ω_b − ω_a)."""
    row = state.rows[number]
    set_jacobian(state, row, row.linear * 0.0, axis, axis)
    row.error = error


@helper
def set_jacobian(
    state: State, row: JacobianRow, linear: AnyVector, angular_a: Spin, angular_b: Spin
) -> None:
    """The spins that a unit impulse gives are worked out too, since the solver uses them often."""
    a = state.bodies[row.a]
    b = state.bodies[row.b]
    row.linear = linear
    row.angular_a = angular_a
    row.angular_b = angular_b
    row.spin_per_impulse_a = a.local_inverse_inertia.rotated(a.rotation).spin_from(angular_a)
    row.spin_per_impulse_b = b.local_inverse_inertia.rotated(b.rotation).spin_from(angular_b)


@helper
def row_velocity(state: State, row: JacobianRow) -> float:
    """J v, which is dC/dt."""
    a = state.bodies[row.a]
    b = state.bodies[row.b]
    turning = row.angular_b.dot(b.spin) - row.angular_a.dot(a.spin)
    return row.linear.dot(b.velocity - a.velocity) + turning


@helper
def apply_row_impulse(state: State, row: JacobianRow, impulse: float) -> None:
    """v += M⁻¹ Jᵀ × impulse."""
    a = state.bodies[row.a]
    b = state.bodies[row.b]
    a.velocity -= row.linear * (impulse * a.inverse_mass)
    a.spin -= row.spin_per_impulse_a * impulse
    b.velocity += row.linear * (impulse * b.inverse_mass)
    b.spin += row.spin_per_impulse_b * impulse


@helper
def inverse_mass_of(state: State, row: JacobianRow) -> float:
    """J M⁻¹ Jᵀ for one row: the velocity that a unit impulse gives it."""
    inverse_masses = state.bodies[row.a].inverse_mass + state.bodies[row.b].inverse_mass
    turning = row.angular_a.dot(row.spin_per_impulse_a) + row.angular_b.dot(row.spin_per_impulse_b)
    return inverse_masses * row.linear.dot(row.linear) + turning
