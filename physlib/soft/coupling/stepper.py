"""One step of a world that has soft bodies in it. They all take the same substeps, of h seconds:

1. The nodes coast for h/2, and each rigid body's copy is put where the body will then be.
2. Springs, elements and outside forces change the nodes' velocities, for the whole of h.
3. Pins and contacts exchange impulses between the nodes and the copies (``solver.py``).
4. The nodes coast for h/2 more. The world takes a step of h, with those impulses as forces.

Drift, kick, drift: this is position Verlet, for the soft bodies and for free rigid ones alike.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from physlib import checks
from physlib.compiling import uncounted_kernel
from physlib.compiling.records import Records
from physlib.geometry.obstacles import Obstacles
from physlib.rigid import World
from physlib.rotations import checked_vector
from physlib.running import MAX_SUBSTEPS
from physlib.soft.collisions import collide_nodes
from physlib.soft.coupling import bodies
from physlib.soft.coupling.partner import Partner
from physlib.soft.coupling.recording import WorldRecorder
from physlib.soft.coupling.state import BodyCopy
from physlib.soft.nodes import Node

MOST_FOR_LOADS = 60_000  # substeps a second
EASING_TIME = 0.5  # s, in which the substeps that a load called for fall by the factor e


@uncounted_kernel
def coast(nodes: Records[Node], obstacles: Obstacles, radius: float, h: float) -> None:
    """Move each node at its velocity, as far as the soft body's own colliders allow."""
    for node in nodes:
        node.position += node.velocity * h
    collide_nodes(nodes, obstacles, radius, h)


def checked_world(world: Any, dimensions: int) -> World:
    checks.instance("world", world, World, "a rigid.World")
    if world.dimensions != dimensions:
        raise ValueError(
            f"the soft body is in {dimensions}D, but its world is in {world.dimensions}D"
        )
    return world


def join(soft: Any, world: World) -> None:
    """From now on, a step or a run of either is one of both."""
    if not isinstance(world._stepper, Stepper):
        world._stepper = Stepper(world)
        vars(world)["_recorder"] = world._stepper.recorder
    world._stepper.partners.append(Partner(soft, world))


class Stepper:
    """Takes a world's steps for it."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.partners: list[Partner] = []
        self.copies = BodyCopy.zeros(0, world.dimensions)
        self._copied: list[Any] = []  # the body that each copy is of
        self._version = -1  # the world's, when the copies were made
        self._rate_for_loads = 0.0  # substeps a second
        self._last_poses = self._poses()  # as the last step ended
        self._last_h = 0.0  # s, and 0 as a step begins

    @property
    def soft_bodies(self) -> list[Any]:
        return [partner.soft for partner in self.partners]

    def recorder(self, **options: Any) -> WorldRecorder:
        return WorldRecorder(self.world, World._recorder(self.world, **options))

    def __call__(self, dt: float) -> None:
        fixed = self._fixed_substeps()
        needed = max(partner.soft._begin_step(dt) for partner in self.partners)
        count = fixed or needed
        self._begin_step(dt)
        for time_left in self._intervals(dt):
            while time_left > 0:
                longest = self._longest_substep(dt / count)
                longest = dt / count if fixed else max(longest, dt / MAX_SUBSTEPS)
                # Cut the time into equal parts. The 1e-6 stops rounding from adding one more.
                h = time_left / max(math.ceil(time_left / longest - 1e-6), 1)
                self._substep(h)
                time_left -= h
        self._last_poses = self._poses()
        for partner in self.partners:
            partner.end_step()

    def _substep(self, h: float) -> None:
        """The four stages at the top of this file."""
        world = self.world
        copies = self.copies
        bodies.look_ahead(copies, world.records, self._gravity, world.friction, h)
        for partner in self.partners:
            soft = partner.soft
            partner.update_contacts(h)
            coast(soft.nodes, soft._obstacles, soft.radius, h / 2)
            soft._kick(world.time, h)
        for partner in self.partners:
            partner.prepare(copies, self._gravity_size, h)
        for partner in self.partners:
            partner.solve(copies, h)
            soft = partner.soft
            coast(soft.nodes, soft._obstacles, soft.radius, h / 2)
        bodies.hand_over(copies, world.records, h)
        world.advance(h, is_new_step=self._last_h == 0)
        self._last_h = h
        bodies.note_reactions(copies, world.records, h)
        for partner in self.partners:
            rate = bodies.rate_for_loads(copies, partner.neighbours, h)
            self._rate_for_loads = min(max(self._rate_for_loads, rate), MOST_FOR_LOADS)

    def _longest_substep(self, usual: float) -> float:
        """The ``usual`` one (s), or less if a load, a speed or a stretched solid calls for it."""
        longest = 1 / max(1 / usual, self._rate_for_loads)
        for partner in self.partners:
            longest = min(longest, partner.soft._between_substeps())
            partner.lay_out()
            longest = min(longest, partner.longest_substep(self._last_h))
        return longest

    def _fixed_substeps(self) -> int | None:
        """The count that the user has set, if any."""
        given = {soft.substeps for soft in self.soft_bodies} - {None}
        if len(given) > 1:
            raise ValueError(
                f"the soft bodies of one world take the same substeps, but have {sorted(given)}: "
                "give them one number, or None"
            )
        return given.pop() if given else None

    def _begin_step(self, dt: float) -> None:
        world = self.world
        self._update_copies()
        # The world forgets the user's forces after each substep, so they are kept here.
        self.copies["applied_force"] = world.records["force"]
        self.copies["applied_torque"] = world.records["torque"]
        self._last_h = 0.0
        self._gravity = checked_vector("gravity", world.gravity, world.dimensions)
        self._gravity_size = math.hypot(*self._gravity)
        self._rate_for_loads *= math.exp(-dt / EASING_TIME)
        poses = self._poses()[: len(self._last_poses)]
        moved = np.flatnonzero((poses != self._last_poses).any(axis=1))
        for partner in self.partners:
            partner.begin_step(moved)

    def _poses(self) -> np.ndarray:
        return np.hstack([self.world.records["position"], self.world.records["rotation"]])

    def _intervals(self, dt: float) -> Iterator[float]:
        """Yield each time (s) for which all outside forces are steady. Usually it is the step."""
        schedules = [partner.soft._intervals(dt) for partner in self.partners]
        left = np.array([next(schedule) for schedule in schedules])
        while left.all():
            interval = float(left.min())
            yield interval
            left -= interval
            for number in np.flatnonzero(left < 1e-9 * dt):
                left[number] = next(schedules[number], 0.0)

    def _update_copies(self) -> None:
        """After bodies have come or gone, those that stayed keep their copies."""
        world = self.world
        if self._version == world.version:
            return
        pairs = enumerate(zip(self._copied, world.slots, strict=False))
        stayed = [slot for slot, (before, now) in pairs if before is now]
        copies = BodyCopy.zeros(len(world.slots), world.dimensions)
        copies[stayed] = self.copies[stayed]
        self.copies = copies
        self._copied = list(world.slots)
        self._version = world.version
