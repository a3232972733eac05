"""The bookkeeping for a tank's rigid bodies: their world, its walls, and the fluid's copies.

``coupling.py`` has the method that this drives.
"""

import math

import numpy as np

from physlib import geometry, rigid
from physlib.compiling import lean_kernel
from physlib.compiling.records import Record, Records
from physlib.fluid import coupling, sinking, uplift
from physlib.fluid.collisions import nearest_part
from physlib.fluid.coupling import copy_pose
from physlib.fluid.solids import Solid, solid_of
from physlib.fluid.state import CoupledBody, State
from physlib.geometry.colliders import Collider
from physlib.geometry.obstacles import Obstacles, joined
from physlib.rigid.scenery import add_static_bodies
from physlib.rigid.state import BodyState
from physlib.vectors import AnyVector, length


class Bodies:
    """A rigid world inside a tank's walls. Its length is the number of bodies apart from those."""

    def __init__(self, size: np.ndarray, gravity: np.ndarray) -> None:
        self.world = rigid.World(gravity, sleeping=False)
        self._walls = _add_walls(self.world, size)
        self._scenery = list[rigid.Body]()
        self._version = -1  # the world's, when the copies were last listed
        self._squeezed_for = 0.0  # relaxation times, since every sinking body was all but down
        self._since_uplift = 0.0  # s over which each ``fluid_impulse`` has been added up
        self._has_uplift = False
        self._solids: dict[rigid.Body, Solid] = {}

    def set_scenery(self, colliders: list[Collider]) -> None:
        """Static bodies stand for the tank's colliders, in place of those that did before."""
        for body in self._scenery:
            if not body.removed:
                self.world.remove(body)
        self._scenery = add_static_bodies(self.world, colliders)

    @property
    def copies(self) -> Records[CoupledBody]:
        """A record for each body but the walls, which the fluid knows as mirrors."""
        world = self.world
        if self._version != world.version:
            self._version = world.version
            inside = [body for body in world.bodies if body not in self._walls]
            self._copies = CoupledBody.zeros(len(inside), world.dimensions)
            self._copies["slot"] = [body.slot for body in inside]
            self._pack_solids(inside)
            self._volumes = np.array([body.shape.volume for body in inside])
            self._since_uplift = 0.0
            tethered = sinking.tethered(world)
            self._untethered = np.array([body not in tethered for body in inside], bool)
        return self._copies

    def _pack_solids(self, bodies: list[rigid.Body]) -> None:
        """Put all their convex parts in one table, and tell each copy which rows are its own."""
        self._solids = {body: self._solids.get(body) or solid_of(body.shape) for body in bodies}
        solids = self._solids.values()
        self._parts = joined([solid.parts for solid in solids], self.world.dimensions)
        self._areas = np.array([solid.area for solid in solids])
        rows = np.cumsum([0, *(len(solid.parts.shapes) for solid in solids)])
        self._copies["first_part"] = rows[:-1]
        self._copies["last_part"] = rows[1:]
        self._copies["bounding_radius"] = [solid.bounding_radius for solid in solids]
        self._copies["lever_radius"] = [solid.lever_radius for solid in solids]

    def __len__(self) -> int:
        return len(self.copies)

    def _column(self, name: str) -> np.ndarray:
        """One field of the world's records, with a row for each copy."""
        return self.world.records[name][self.copies["slot"]]

    @property
    def top_speed(self) -> float:
        """The speed of the quickest part of any body (m/s)."""
        return _top_speed(self.copies, self.world.records) if self else 0.0

    def least_areal_density(self) -> float:
        """The least density × half thickness of any body (kg/m²): the mass behind its surface."""
        if not self:
            return np.inf
        area_per_mass = self._column("inverse_mass") * self._areas
        return 1 / max(area_per_mass.max(), 1e-100)

    def distances(self, points: np.ndarray) -> np.ndarray:
        """From each point to the nearest body (m)."""
        queries = _DistanceQuery.zeros(len(points), self.world.dimensions)
        queries["point"] = points
        queries["distance"] = np.inf
        if self:
            _find_distances(self._parts, self.world.records, self.copies, queries)
        return queries["distance"]

    def begin_step(self, gravity: np.ndarray) -> None:
        """Note the forces that were applied by hand, which last for all of the tank's step."""
        if (self.world.gravity != gravity).any():
            self.world.gravity = gravity
            raise ValueError("a tank's bodies have the tank's gravity: assign tank.gravity instead")
        self._applied = {name: self.world.records[name].copy() for name in ("force", "torque")}

    def any_sinking_or_rising(self, state: State, rest_density: float, elapsed: float) -> bool:
        """Does any body need shear relaxed? ``elapsed`` is a step, in relaxation times."""
        if not self or state.bodies is not self.copies:
            return False
        free = self._untethered
        mass = 1 / self._column("inverse_mass")[free]
        displaced = rest_density * self._volumes[free]
        net = sinking.net_forces(mass, displaced, self._column("force")[free], self.world.gravity)
        if not net.any():
            return False
        landings = sinking.LandingWatch.zeros(len(self), self.world.dimensions)
        landings["net_force"][free] = net
        if sinking.any_sinking_or_rising(state, landings, sinking.TWO_LAYERS):
            self._squeezed_for = 0.0
            return True
        if self._squeezed_for >= sinking.SQUEEZE_TIME:
            return False
        squeezing = sinking.any_sinking_or_rising(state, landings, sinking.ONE_LAYER)
        if squeezing:
            self._squeezed_for += elapsed
        return squeezing

    def apply_external_forces(self, state: State, h: float) -> None:
        """Add those applied by hand, which the world forgets at each of its steps, and uplift."""
        records = self.world.records
        copies = self.copies
        for name, values in self._applied.items():
            records[name][: len(values)] = values
        if state.bodies is copies and uplift.needs_update(state.parameters, self._since_uplift):
            self._find_uplift(state)
        self._since_uplift += h
        if self._has_uplift and any(state.parameters.gravity):
            records["force"][copies["slot"]] += copies["uplift"]

    def _find_uplift(self, state: State) -> None:
        parameters = state.parameters
        copies = self.copies

        def is_free(point: np.ndarray) -> bool:
            inside = (point > 0).all() and (point < parameters.size).all()
            return bool(inside and self.distances(point[None])[0] > 0)

        displaced = self._volumes / parameters.spacing**self.world.dimensions * parameters.mass
        buoyant = displaced * self._column("inverse_mass") > 1
        forces = copies["uplift"]
        forces[:] = 0
        for index in np.flatnonzero(buoyant).tolist():
            body = self.world.slots[copies["slot"][index]]
            forces[index] = uplift.uplift_on(state, index, body, self._since_uplift, is_free)
        copies["fluid_impulse"] = 0
        self._since_uplift = 0.0
        self._has_uplift = bool(forces.any())

    def find_boundaries(self, state: State, h: float) -> tuple[State, bool]:
        """Returns the state with the bodies near each particle, and whether any particle moved."""
        if state.bodies is not self.copies:
            state = state._replace(bodies=self.copies)
            state.particles["boundaries_start"] = 0
            state.particles["boundaries_end"] = 0
        if not self:
            return state, False
        world = self.world
        any_moved = False
        while True:
            needed, moved = coupling.find_boundaries(state, self._parts, world.records, h)
            any_moved |= moved
            if needed <= len(state.boundaries):
                return state, any_moved
            state = state._replace(boundaries=np.empty(2 * needed, state.boundaries.dtype))

    def step(self, state: State, h: float) -> float:
        """Move the bodies. Returns what ``coupling.resolve_collisions`` does."""
        world = self.world
        coupling.apply_fluid_forces(state, world.records, h)
        world.step(h)
        if state.bodies is not self.copies:  # a response to a contact has added or removed a body
            self.find_boundaries(state, 0.0)
            return math.inf
        return coupling.resolve_collisions(state, self._parts, world.records)


def _add_walls(world: rigid.World, size: np.ndarray) -> list[rigid.Body]:
    """A thick static box beyond each side of the tank."""
    thickness = size.max()
    walls = []
    for axis in np.eye(len(size)):
        across = axis * (size + thickness)  # from one wall's centre to the opposite one's
        for side in -1, 1:
            box = geometry.Box(*size + 2 * thickness - across)
            walls.append(world.add(box, size / 2 + side * across / 2, static=True))
    return walls


class _DistanceQuery(Record):
    point: AnyVector
    distance: float


@lean_kernel
def _find_distances(
    parts: Obstacles,
    originals: Records[BodyState],
    bodies: Records[CoupledBody],
    queries: Records[_DistanceQuery],
) -> None:
    for body in bodies:
        copy_pose(originals[body.slot], body)
        for query in queries:
            _, query.distance = nearest_part(parts, body, query.point, query.distance)


@lean_kernel
def _top_speed(bodies: Records[CoupledBody], originals: Records[BodyState]) -> float:
    top_speed = 0.0
    for body in bodies:
        original = originals[body.slot]
        from_spin = length(original.spin) * body.lever_radius
        top_speed = max(top_speed, length(original.velocity) + from_spin)
    return top_speed
