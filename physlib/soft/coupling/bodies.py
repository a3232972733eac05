"""The rigid bodies' side of a substep: a copy of each takes the impulses, and the world the sum.

A steady force F for h seconds leaves a body just where the impulse F h would, if it came in the
middle of that time. So the copies stand where the bodies will be in the middle of the substep, and
their impulses go back to the world as forces. The world then resolves those together with its own
contacts and joints, so that a crate which a rope pulls too weakly does not creep.
"""

import math

from physlib.compiling import helper, uncounted_kernel
from physlib.compiling.records import Records
from physlib.rigid.state import BodyState
from physlib.soft.coupling.state import BodyCopy, Neighbour
from physlib.vectors import AnyVector, length

LAG = 0.002  # how far a copy may stray from its body in a substep, as a fraction of the detail


@uncounted_kernel
def look_ahead(
    copies: Records[BodyCopy],
    bodies: Records[BodyState],
    gravity: AnyVector,
    has_friction: bool,
    h: float,
) -> None:
    """Give each copy its body's pose after h/2, and the velocity that it would have after h."""
    for slot, copy in enumerate(copies):
        body = bodies[slot]
        copy.position = body.position + body.velocity * (h / 2)
        copy.rotation = body.rotation.turned(body.spin * (h / 2))
        copy.inverse_mass = body.inverse_mass
        copy.inverse_inertia = body.local_inverse_inertia.rotated(copy.rotation)
        copy.friction = body.friction if has_friction else 0.0
        copy.velocity = body.velocity
        copy.spin = body.spin + copy.inverse_inertia.spin_from(copy.applied_torque * h)
        if body.inverse_mass > 0:
            copy.velocity += (gravity + copy.applied_force * body.inverse_mass) * h
        copy.impulse *= 0.0
        copy.angular_impulse *= 0.0


@helper
def velocity_at(copy: BodyCopy, arm: AnyVector) -> AnyVector:
    """v + ω × r (m/s)."""
    return copy.velocity + copy.spin.cross(arm)


@helper
def apply_impulse(copy: BodyCopy, arm: AnyVector, impulse: AnyVector) -> None:
    angular_impulse = arm.moment(impulse)
    copy.velocity += impulse * copy.inverse_mass
    copy.spin += copy.inverse_inertia.spin_from(angular_impulse)
    copy.impulse += impulse
    copy.angular_impulse += angular_impulse


@uncounted_kernel
def hand_over(copies: Records[BodyCopy], bodies: Records[BodyState], h: float) -> None:
    """Set the forces for the world's next step, of h seconds."""
    for slot, copy in enumerate(copies):
        if copy.inverse_mass > 0:
            bodies[slot].force = copy.applied_force + copy.impulse * (1 / h)
            bodies[slot].torque = copy.applied_torque + copy.angular_impulse * (1 / h)


@uncounted_kernel
def note_reactions(copies: Records[BodyCopy], bodies: Records[BodyState], h: float) -> None:
    """What a body did that its copy did not is the work of its own contacts and joints."""
    for slot, copy in enumerate(copies):
        copy.reaction = (bodies[slot].velocity - copy.velocity) * (1 / h)
        copy.angular_reaction = (bodies[slot].spin - copy.spin) * (1 / h)


@helper
def resisted_acceleration(copy: BodyCopy, extent: float, h: float) -> float:
    """How much (m/s²) of the soft bodies' push was resisted, ``extent`` (m) from the centre."""
    turning = length(copy.inverse_inertia.spin_from(copy.angular_impulse))
    pushed = (length(copy.impulse) * copy.inverse_mass + turning * extent) / h
    return min(pushed, length(copy.reaction) + length(copy.angular_reaction) * extent)


@uncounted_kernel
def rate_for_loads(copies: Records[BodyCopy], neighbours: Records[Neighbour], h: float) -> float:
    """The substeps a second that keep each body's copy close to it.

    A copy gives way to a push that a floor or a joint then resists, and so strays by a h², where a
    is the acceleration that was resisted. It is large for a light plank under a heavy jelly.
    """
    rate_squared = 0.0
    for slot, neighbour in enumerate(neighbours):
        if copies[slot].inverse_mass > 0:
            resisted = resisted_acceleration(copies[slot], neighbour.radius, h)
            rate_squared = max(rate_squared, resisted / (LAG * neighbour.detail))
    return math.sqrt(rate_squared)
