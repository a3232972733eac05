"""A system's colliders: a few planes for the leapfrog's own bounce, and all for a closer look."""

import numpy as np

from physlib.compiling import lean_kernel
from physlib.geometry.collide_and_slide import ROUNDING, Flight, collide_and_slide, skin_for
from physlib.geometry.colliders import Collider, HalfSpace
from physlib.geometry.obstacles import Obstacles, obstacles_of
from physlib.particles import pool
from physlib.particles.leapfrog import slowed_spin
from physlib.particles.notes import ACCELERATION, CLEARANCE, DURATION, START, START_VELOCITY
from physlib.particles.pool import get, put

FEW_PLANES = 6  # more than this are left to the closer look, like other shapes


class Scenery:
    """``numbers`` are the parameters of its ``planes``, and the AABB of any other solids."""

    def __init__(self, colliders: list[Collider], dimensions: int) -> None:
        self.obstacles = obstacles_of(colliders, dimensions, size=3)
        parts = [(part, each.material) for each in colliders for part in each.parts(dimensions)]
        planes = {n: (part, m) for n, (part, m) in enumerate(parts) if isinstance(part, HalfSpace)}
        if len(planes) > FEW_PLANES:
            planes = {}
        self.planes = len(planes)
        self.has_solids = len(parts) > len(planes)
        are_level = all(plane.normal[-1] == 1 for plane, _ in planes.values())
        self.is_floor = len(planes) == 1 and are_level
        self.numbers: list[float] = []
        for plane, material in planes.values():
            self.numbers += [*[*plane.normal, 0.0][:3], plane.offset, *material]
        if self.has_solids:
            solids = self.obstacles.shapes
            if planes:  # only they have no corners
                solids = solids[solids["first_corner"] < solids["last_corner"]]
            low = solids["low"].min(axis=0)
            high = solids["high"].max(axis=0)
            spare = 1e-5 * self.obstacles.size  # for the rounding of float32
            self.numbers += [*(low + high) / 2, *(high - low) / 2 + spare]


@lean_kernel
def retake_unresolved(
    state: np.ndarray, first: int, last: int, notes: np.ndarray, obstacles: Obstacles
) -> None:
    """Take the step again, impact by impact, for each particle that the notes mark."""
    precision = np.float64(np.finfo(state.dtype).eps)
    for noted in range(last - first):
        if notes[CLEARANCE, noted] < 0:
            i = first + noted
            start = get(notes, START, noted)
            velocity = get(notes, START_VELOCITY, noted)
            acceleration = get(notes, ACCELERATION, noted)
            radius = np.float64(state[pool.RADIUS, i])
            dt = np.float64(notes[DURATION, noted])
            flight = Flight(start, velocity, acceleration, radius, dt)
            skin = skin_for(obstacles, flight, precision, ROUNDING)
            position, velocity, friction_kick = collide_and_slide(obstacles, flight, skin)
            put(state, pool.POSITION, i, position)
            put(state, pool.VELOCITY, i, velocity)
            if len(state) > pool.SPIN:
                spin = slowed_spin(get(state, pool.SPIN, i), friction_kick, radius)
                put(state, pool.SPIN, i, spin)
