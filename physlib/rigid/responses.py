"""Things to do when two bodies begin to touch. Hand one, or your own, to ``World.on_contact``."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from physlib import checks, geometry
from physlib.rigid.body import Body
from physlib.rigid.touches import Touch


def damp(share: float) -> Callable[[Touch], None]:
    """Take the fraction ``share`` off the pair's relative velocity. Their momentum is kept."""
    return partial(_damp, checks.between("share", share, 0, 1))


def _damp(share: float, touch: Touch) -> None:
    a = touch.a
    b = touch.b
    impulse = share * (b.velocity - a.velocity) / (1 / a.mass + 1 / b.mass)
    for body, sign in (a, 1), (b, -1):
        if body.kind == "dynamic":
            body.apply_impulse(sign * impulse)


def merge(touch: Touch) -> Body | None:
    """A perfectly inelastic collision: two dynamic bodies become one ball.

    It has their mass, volume, momentum and angular momentum. If a solid ball would need more energy
    for that than they have, it is given the greater inertia that keeps their energy.
    """
    a = touch.a
    b = touch.b
    world = a.world
    if a.kind != "dynamic" or b.kind != "dynamic":
        return None
    mass = a.mass + b.mass
    volume = a.shape.volume + b.shape.volume
    center = (a.mass * a.center + b.mass * b.center) / mass
    velocity = (a.mass * a.velocity + b.mass * b.velocity) / mass
    apart = np.append(b.center - a.center, 0)[:3]  # in 3D, for the cross product
    relative = np.append(b.velocity - a.velocity, 0)[:3]
    orbital = a.mass * b.mass / mass * np.cross(apart, relative)
    if world.dimensions == 2:
        ball: geometry.Shape = geometry.Circle(math.sqrt(volume / math.pi))
        orbital = orbital[2]
    else:
        ball = geometry.Sphere((volume * 3 / (4 * math.pi)) ** (1 / 3))
    momentum = a.angular_momentum + b.angular_momentum + orbital
    # Turning takes the energy L²/2I. They have this much, apart from that of their common motion.
    energy = a.mass * b.mass / mass * (relative @ relative) / 2
    energy += (np.dot(a.angular_momentum, a.spin) + np.dot(b.angular_momentum, b.spin)) / 2
    moment = max(mass * np.max(ball.inertia), np.dot(momentum, momentum) / (2 * energy or 1))
    merged = world.add(
        ball,
        center,
        velocity=velocity,
        spin=momentum / moment,
        mass=mass,
        inertia=moment if world.dimensions == 2 else [moment] * 3,
        **world.surface_of(a),
    )
    world.replace(a, [merged])
    world.replace(b, [merged])
    return merged
