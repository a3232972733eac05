"""What happens to one body alone: forces change its velocity, and its velocity moves it.

In a substep h, a body takes a semi-implicit Euler step, with the solver between its two halves:

    velocity += acceleration × h
    position += velocity × h
"""

from physlib.compiling import helper, lean_kernel
from physlib.rigid.state import DYNAMIC, BodyState, State
from physlib.vectors import AnyVector, length

WAKING_CHANGE = 1e-6  # a sleeping body wakes if its forces change by more than this fraction


@lean_kernel
def apply_forces(state: State, dt: float) -> None:
    """Turn the forces into accelerations for the coming ``dt``, and clear them."""
    for body in state.bodies:
        if body.kind == DYNAMIC:
            set_acceleration(body, state.gravity, dt)
        body.force = state.gravity * 0.0
        body.torque *= 0.0
        body.damping = 0.0
        body.spin_damping = 0.0


@helper
def set_acceleration(body: BodyState, gravity: AnyVector, dt: float) -> None:
    """a = g + F/m. Damping is taken by backward Euler, so that it cannot overshoot."""
    acceleration = gravity + body.force * body.inverse_mass
    if body.damping > 0:
        acceleration = acceleration / (1 + body.damping * body.inverse_mass * dt)
    momentum = body.local_inverse_inertia.rotated(body.rotation).momentum_from(body.spin)
    torque = body.torque
    if body.spin_damping > 0:
        torque = (torque - momentum * body.spin_damping) * (1 / (1 + body.spin_damping * dt))

    if body.asleep:
        twisting = length(torque - body.step_torque) * body.inverse_mass / body.bounding_radius
        if length(acceleration - body.acceleration) + twisting <= WAKING_CHANGE * body.pull:
            return  # a sleeper keeps the old ones, so that small changes can add up
        wake(body)
    body.acceleration = acceleration
    body.pull = length(acceleration)
    body.step_torque = torque
    velocity = body.velocity + acceleration * dt
    turning = body.spin.dot(momentum)
    body.unhindered_energy = (velocity.dot(velocity) / body.inverse_mass + turning) / 2


@helper
def wake(body: BodyState) -> None:
    body.asleep = 0
    body.still_time = 0.0
    body.last_drift = 0.0


@helper
def integrate_velocity(body: BodyState, h: float) -> None:
    body.velocity += body.acceleration * h
    integrate_spin(body, h)


@helper
def integrate_spin(body: BodyState, h: float) -> None:
    """The torque τ adds the angular momentum τh, and so the spin I⁻¹τh."""
    if body.step_torque.dot(body.step_torque) > 0:
        inverse_inertia = body.local_inverse_inertia.rotated(body.rotation)
        body.spin += inverse_inertia.spin_from(body.step_torque * h)


@helper
def integrate_position(body: BodyState, move: AnyVector, h: float, gyroscopic: bool) -> None:
    """Move a body by ``move`` (m), and let it turn for h seconds."""
    body.position += move
    body.delta_position += move
    body.delta_rotation += body.spin * h
    if gyroscopic:  # it keeps its angular momentum, and not its spin
        body.rotation, body.spin = body.local_inverse_inertia.coast(body.rotation, body.spin, h)
    else:
        body.rotation = body.rotation.turned(body.spin * h)


@helper
def move_exactly_if_free(body: BodyState, h: float) -> AnyVector:
    """The move in a substep (m). With no impulse since ``free_velocity``, it is the parabola's.

    Semi-implicit Euler falls ½ a h² too far in each substep, which would drain a bouncing ball.
    """
    change = body.velocity - body.free_velocity
    is_free = change.dot(change) == 0
    body.substep = 0.0 if is_free else h
    return (body.velocity - body.acceleration * (h / 2 if is_free else 0.0)) * h


@helper
def fly(body: BodyState, span: float, gyroscopic: bool) -> None:
    """A body that touches nothing needs no solver, and follows its parabola exactly."""
    mean_velocity = body.velocity + body.acceleration * (span / 2)
    integrate_spin(body, span / 2)
    integrate_position(body, mean_velocity * span, span, gyroscopic)
    integrate_spin(body, span / 2)
    body.velocity += body.acceleration * span
    body.substep = 0.0


@helper
def drive_to(body: BodyState, time: float) -> None:
    """Put a driven body where it is at a time (s) since the step began."""
    delta_position = body.velocity * time
    delta_rotation = body.spin * time
    body.position += delta_position - body.delta_position
    body.rotation = body.rotation.turned(delta_rotation - body.delta_rotation)
    body.delta_position = delta_position
    body.delta_rotation = delta_rotation
