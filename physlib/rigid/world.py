"""A world of rigid bodies and joints. ``World.step`` is the outline of the whole engine:

    forces → broad phase → narrow phase → solve and move → respond

Each of those has a short method just after it. The rest of the class is what a user does between
steps: adding and removing bodies and joints, and asking what touched.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from physlib import checks
from physlib.attributes import assignable, read_only
from physlib.checks import RotationLike, SpinLike, VectorLike
from physlib.compiling.records import Records
from physlib.geometry import Capsule, Hull, Shape
from physlib.geometry.colliders import Collider
from physlib.geometry.proxies import ShapeTables
from physlib.loads import Things
from physlib.rigid import broad_phase, integration, narrow_phase, solver
from physlib.rigid.body import USUAL_FRICTION, Body, checked_mass
from physlib.rigid.contact_manager import ContactManager
from physlib.rigid.filtering import CollisionFilter, Filters
from physlib.rigid.joints import Joint
from physlib.rigid.pair_keys import slots_of
from physlib.rigid.recording import Recorder, Recording
from physlib.rigid.scenery import add_static_bodies, checked_for_bodies
from physlib.rigid.state import (
    BALL,
    DISTANCE,
    DRIVEN,
    DYNAMIC,
    HINGE,
    ROPE,
    STATIC,
    BodyState,
    Settings,
)
from physlib.rigid.storage import Arrays, BodyPool
from physlib.rigid.substeps import MAX_SUBSTEPS
from physlib.rigid.touches import Touch, touch_of
from physlib.rigid.water import Water, apply_buoyancy, hulls_of
from physlib.rotations import KINDS, checked_spin, checked_vector, inverse_inertia_of
from physlib.running import BlewUp
from physlib.simulation import Simulation
from physlib.threads import in_parallel

MAX_BODIES = 1_000_000
MAX_SPLITS = 1000  # how often one step may stop for a very fast hit
PAIRS_FOR_A_THREAD = {2: 8192, 3: 384}  # in the narrow phase, in 2D and in 3D
SWITCHES = "warm_starting", "sleeping", "continuous", "friction", "restitution", "gyroscopic"


def _dimensions_of(gravity: VectorLike, forces: Any) -> int:
    """Those of the gravity or, with none, of the first force that has any. Otherwise 2."""
    if gravity is not None:
        return len(checks.point("gravity", gravity, "m/s²"))
    sizes = (
        getattr(force, "dimensions", None) for force in checks.list_of("forces", forces, object, "")
    )
    return next(filter(None, sizes), 2)


def _switch(name: str, doc: str) -> Any:
    """An attribute that is on or off."""

    def checked(world: "World", value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            allowed = "True or False"
            if name in ("friction", "restitution"):
                allowed += f". Each body has its own: world.add(..., {name}={value})"
            raise checks.refuse(f"the world's switch {name}", value, "", allowed)
        return bool(value)

    checked.__doc__ = doc
    return assignable(checked)


class World(Simulation[Recording]):
    """``gravity`` (m/s²) has two components for 2D, or three for 3D. By default it is the Earth's.

    ``forces`` holds those of ``physlib.forces``, which see each body as a ball of its volume, and
    ``Water``. The keywords after ``substeps`` are for lessons, and are attributes too.
    """

    warm_starting = _switch("warm_starting", "Each step starts from the last one's impulses.")
    sleeping = _switch("sleeping", "An island that has long been still is left alone.")
    continuous = _switch("continuous", "Nothing passes through anything between two steps.")
    friction = _switch("friction", "Each body's own friction counts.")
    restitution = _switch("restitution", "Each body's own restitution counts.")
    gyroscopic = _switch("gyroscopic", "A tumbling body keeps its angular momentum.")

    _most_substeps = MAX_SUBSTEPS
    _own_forces = (Water,)
    _stepper: Any = None

    def __init__(
        self,
        gravity: VectorLike = None,
        *,
        forces: Sequence[Any] = (),
        colliders: Sequence[Any] = (),
        substeps: int | None = None,
        iterations: int | None = None,
        warm_starting: bool = True,
        sleeping: bool = True,
        continuous: bool = True,
        friction: bool = True,
        restitution: bool = True,
        gyroscopic: bool = True,
        joint_solver: str = "iterative",
    ) -> None:
        dimensions = _dimensions_of(gravity, forces)
        self._bodies: dict[Body, None] = {}  # this and the next are sets that keep their order
        self._joints: dict[Joint, None] = {}
        self._scenery = list[Body]()  # the static bodies that stand for the colliders
        self._responses = list[Callable[[Touch], object]]()
        self._pool = BodyPool(dimensions)
        self._collision_filter = CollisionFilter()
        self._contact_manager = ContactManager(dimensions)
        self._must_refit = True
        self._version = 0
        self._laid_out_for: int | None = None  # a version
        super().__init__(dimensions, gravity, forces, substeps)
        self.colliders = colliders
        self.iterations = iterations
        self.joint_solver = joint_solver
        self.warm_starting = warm_starting
        self.sleeping = sleeping
        self.continuous = continuous
        self.friction = friction
        self.restitution = restitution
        self.gyroscopic = gyroscopic

    # One step

    def step(self, dt: float = 1 / 60) -> None:
        """Move everything on by ``dt`` seconds."""
        (self._stepper or self._step_alone)(dt)

    def _step_alone(self, dt: float) -> None:
        dt = checks.positive("dt", dt, "s")
        for interval in self._apply_forces(dt):  # all of dt, unless a force changes very sharply
            time_left = interval
            while time_left > 0:  # once, unless something is too fast for a whole step
                self._broad_phase(time_left)
                safe_time = self._narrow_phase(time_left, interval)  # from the times of impact
                self._solve_and_move(safe_time, interval)
                time_left -= safe_time
        self._respond()

    def _apply_forces(self, dt: float) -> Iterator[float]:
        """Yield each interval of a step (s), with the bodies' accelerations set for it.

        An *interval* is a time for which the forces are held steady. Usually it is the whole step.
        """
        arrays = self._laid_out()
        records = self.records
        by_hand = {name: records[name].copy() for name in ("force", "torque") if self._field}
        for number, (interval, load) in enumerate(self._parts_of(dt)):
            if load:  # what the world's ``forces`` do, on top of what was applied by hand
                records["force"] = by_hand["force"]
                records["torque"] = by_hand["torque"]
                records["force"][arrays.dynamic] += load.force
                records["damping"][arrays.dynamic] += load.damping
            for water in self._waters:
                values = water.density, water.level, water.slowing
                apply_buoyancy(records, self._hulls, *values, self._gravity_vector, interval)
            is_new_step = number == 0
            integration.apply_forces(
                records, arrays.state.contacts, self._gravity_vector, interval, is_new_step
            )
            yield interval

    def _broad_phase(self, dt: float) -> None:
        """Keep a contact for each pair of bodies that may meet within ``dt``."""
        arrays = self._arrays
        manager = self._contact_manager
        state = arrays.state
        outcome = broad_phase.update_aabbs(state.tables, state.bodies, dt, self._must_refit)
        if outcome == broad_phase.BLEW_UP:
            raise BlewUp(
                f"the world blew up at {self.time:.3g} s: look for a force too stiff for dt"
            )
        if outcome == broad_phase.REFITTED:
            manager.update_pairs(state.bodies, self._filters)
            self._must_refit = False
        if state.contacts is not manager.contacts:
            arrays.take_contacts(manager)

    def _narrow_phase(self, time_left: float, interval: float) -> float:
        """Update each contact's manifold. Returns how much of the time left is safe to step (s)."""
        arrays = self._arrays

        def collide(first: int, last: int) -> float:
            scratch = arrays.scratch if first == 0 else arrays.new_scratch()
            return narrow_phase.collide(
                first, last, arrays.state, time_left, arrays.thinnest, scratch
            )

        piece = PAIRS_FOR_A_THREAD[self.dimensions]
        safe_time = min(in_parallel(collide, len(arrays.state.contacts), piece=piece))
        safe_time = max(safe_time, interval / MAX_SPLITS)  # so that the step always ends
        return time_left if safe_time > 0.999 * time_left else safe_time  # leave no sliver

    def _solve_and_move(self, span: float, interval: float) -> None:
        """Move on by ``span`` (s), which is the part of the interval that is safe to step."""
        solver.solve(self._arrays.state, self._arrays.work, span, interval)

    def _respond(self) -> None:
        """Tell the user's responses of each pair that has begun to touch."""
        self._contact_manager.note_touches()
        if not self._responses:
            return
        for touch in self.began:
            for response in self._responses:
                if not (touch.a.removed or touch.b.removed):
                    response(touch)

    # Settings

    @assignable
    def iterations(self, value: int | None) -> int | None:
        """The solver's iterations in each substep. With None, each island chooses."""
        return None if value is None else checks.count("iterations", value, 1000)

    @assignable
    def joint_solver(self, value: str) -> str:
        """Either "iterative" or "direct"."""
        return checks.one_of("joint_solver", value, ("iterative", "direct"))

    @assignable
    def colliders(self, value: Any) -> list[Collider]:
        """Fixed things, as for any simulation. Each convex part of one becomes a static body."""
        colliders = checked_for_bodies(value, self.dimensions)
        for body in self._scenery:
            if not body.removed:
                self.remove(body)
        self._scenery = add_static_bodies(self, colliders)
        return colliders

    # Bodies

    @property
    def bodies(self) -> list[Body]:
        """In the order that they were added."""
        return read_only("bodies", list(self._bodies))

    @property
    def poses(self) -> np.ndarray:
        """A row for each of ``bodies``: x, y and the angle, or x, y, z and the quaternion."""
        arrays = self._laid_out()
        center = self.records["position"][arrays.slots]
        rotation = self.records["rotation"][arrays.slots]
        to_center = KINDS[self.dimensions].rotation(*rotation.T).rotate(arrays.centroids)
        if self.dimensions == 2:
            cos, sin = rotation.T
            rotation = np.arctan2(sin, cos)
        return read_only("poses", np.column_stack([center - np.array(to_center).T, rotation]))

    def add(
        self,
        shape: Shape,
        position: VectorLike = None,
        rotation: RotationLike = None,
        *,
        velocity: VectorLike = None,
        spin: SpinLike = None,
        mass: float | None = None,
        density: float | None = None,
        inertia: Any = None,
        static: bool = False,
        driven: bool = False,
        friction: float = USUAL_FRICTION,
        restitution: float = 0.0,
        group: Hashable = None,
        ignores: Sequence[Hashable] = (),
    ) -> Body:
        """A new body, of 1 kg unless it is given a ``mass`` or a ``density``.

        A ``static`` body never moves. A ``driven``, or kinematic, one keeps the motion that you
        give it, whatever it meets. A pair's friction is √(μ₁μ₂), and its restitution is the larger
        one. A body passes through those whose ``group`` it ``ignores``.
        """
        dimensions = self.dimensions
        checks.instance("shape", shape, Capsule | Hull, "a shape, such as geometry.Box(1, 1)")
        if shape.dimensions != dimensions:
            raise ValueError(
                f"the shape is in {shape.dimensions}D, but the world is in {dimensions}D"
            )
        _, origin, rotation = shape.at(position, rotation)
        velocity = checked_vector("velocity", velocity, dimensions, "m/s")
        spin = checked_spin("spin", spin, dimensions, "rad/s")
        if static and (driven or any(velocity) or any(spin)):
            raise ValueError("a static body cannot move: use driven=True alone for one that does")
        kind = STATIC if static else DRIVEN if driven else DYNAMIC
        mass, inertia = checked_mass(shape, mass, density, inertia)
        friction = checks.non_negative("friction", friction)
        restitution = checks.between("restitution", restitution, 0, 1)
        checks.count("the number of bodies", len(self._bodies) + 1, MAX_BODIES)
        ignores = checks.list_of("ignores", ignores, Hashable, "a group's name")
        group_bit = self._collision_filter.bits_of([group])
        ignored_bits = self._collision_filter.bits_of(ignores)

        slot = self._pool.allocate()
        self._collision_filter.set_bits(slot, group_bit, ignored_bits)
        record = self.records[slot]
        record.kind = kind
        record.position = origin + rotation.rotate(type(origin)(*shape.centroid.tolist()))
        record.rotation = rotation
        record.velocity = velocity
        record.spin = spin
        record.friction = friction
        record.restitution = restitution
        if kind == DYNAMIC:
            record.inverse_mass = 1 / mass
            record.local_inverse_inertia = inverse_inertia_of(inertia)
        else:
            mass = math.inf
            inertia = np.where(inertia == 0, 0, math.inf)[()]
        body = Body(self, slot, shape, mass, inertia)
        self._pool.slots[slot] = body
        self._bodies[body] = None
        self._changed()
        return body

    def remove(self, thing: Body | Joint) -> None:
        """Take out a joint, or a body with its joints."""
        if isinstance(thing, Joint) and thing in self._joints:
            del self._joints[thing]
            self.disturb(thing.a)
            self.disturb(thing.b)
        else:
            body = self._own("what is to be removed", thing)
            for joint in self._joints_of(body):
                self.remove(joint)
            self.disturb(body, moved=True)
            self._contact_manager.forget(body.slot)
            self._collision_filter.forget(body)
            self._pool.release(body.slot)
            del self._bodies[body]
        thing._removed = True
        self._changed()

    def replace(self, body: Body, heirs: Sequence[Body]) -> None:
        """Take out a body. Its heirs pass through those that it was told to ``ignore``."""
        self._collision_filter.pass_on(body, heirs)
        self.remove(body)

    def ignore(self, a: Body, b: Body) -> None:
        """Let two bodies pass through each other."""
        self._collision_filter.ignore(self._own("a", a), self._own("b", b))
        self.disturb(a, moved=True)
        self._changed()

    def disturb(self, body: Body, moved: bool = False) -> None:
        """Wake a body. If it has been ``moved`` by hand, wake all that it touches or holds."""
        woken: int | list[int] = body.slot
        if moved:
            near = self._contact_manager.expire_manifolds(body.slot)
            held = [(j.b if j.a is body else j.a).slot for j in self._joints_of(body)]
            woken = [body.slot, *near, *held]
            self._must_refit = True
        self.records["asleep"][woken] = 0
        self.records["sleep_time"][woken] = 0.0

    def surface_of(self, body: Body) -> dict[str, Any]:
        """The keywords of ``add`` that give another body this one's material and groups."""
        return {
            "friction": body.friction,
            "restitution": body.restitution,
            "group": self._collision_filter.group_of(body),
            "ignores": self._collision_filter.ignored_by(body),
        }

    def _own(self, name: str, body: Any) -> Body:
        if not (isinstance(body, Body) and body in self._bodies):
            raise checks.refuse(name, body, "", "a body that is in this world")
        return body

    # Joints

    @property
    def joints(self) -> list[Joint]:
        return read_only("joints", list(self._joints))

    def distance(
        self,
        a: Body,
        b: Body,
        anchor_a: VectorLike = None,
        anchor_b: VectorLike = None,
        *,
        collide: bool = True,
    ) -> Joint:
        """A rod between two points of the world, one on each body. They default to the centres."""
        return self._attach(
            self._new_distance_joint(DISTANCE, a, b, anchor_a, anchor_b, collide, None)
        )

    def rope(
        self,
        a: Body,
        b: Body,
        anchor_a: VectorLike = None,
        anchor_b: VectorLike = None,
        *,
        length: float | None = None,
        collide: bool = True,
    ) -> Joint:
        """As ``distance``, but it can go slack. With no ``length`` (m), it is just tight now."""
        return self._attach(
            self._new_distance_joint(ROPE, a, b, anchor_a, anchor_b, collide, length)
        )

    def ball(self, a: Body, b: Body, anchor: VectorLike, *, collide: bool = False) -> Joint:
        """Pin two bodies together at a point of the world. They may turn about it in any way."""
        return self._attach(self._new_joint(BALL, a, b, (anchor, anchor), collide))

    def hinge(
        self,
        a: Body,
        b: Body,
        anchor: VectorLike,
        axis: VectorLike = None,
        *,
        limits: Any = (None, None),
        motor_speed: float = 0.0,
        motor_torque: float = 0.0,
        collide: bool = False,
    ) -> Joint:
        """A revolute joint: b may only turn on a pin, about an ``axis`` in 3D. See ``Joint``."""
        joint = self._new_joint(HINGE, a, b, (anchor, anchor), collide)
        joint.line_up(axis)
        joint.limits = limits
        joint.motor_torque = motor_torque
        joint.motor_speed = motor_speed
        return self._attach(joint)

    def _new_joint(
        self, kind: int, a: Body, b: Body, anchors: tuple[Any, Any], collide: bool
    ) -> Joint:
        kinds = self._own("a", a).record.kind, self._own("b", b).record.kind
        if a is b or DYNAMIC not in kinds:
            raise ValueError("a joint needs two different bodies, and one of them must be dynamic")
        return Joint(kind, a, b, anchors, collide)

    def _new_distance_joint(
        self,
        kind: int,
        a: Body,
        b: Body,
        anchor_a: VectorLike,
        anchor_b: VectorLike,
        collide: bool,
        length: float | None,
    ) -> Joint:
        anchor_a = self._own("a", a).center if anchor_a is None else anchor_a
        anchor_b = self._own("b", b).center if anchor_b is None else anchor_b
        joint = self._new_joint(kind, a, b, (anchor_a, anchor_b), collide)
        joint.length = joint.length if length is None else length
        return joint

    def _attach(self, joint: Joint) -> Joint:
        self._joints[joint] = None
        joint._attached = True
        self.disturb(joint.a)
        self.disturb(joint.b)
        self._changed()
        return joint

    def _joints_of(self, body: Body) -> list[Joint]:
        return [joint for joint in self._joints if body in (joint.a, joint.b)]

    # Contacts

    @property
    def contacts(self) -> list[Touch]:
        """The pairs that pushed on each other in the last step."""
        return self._touches(self._contact_manager.touching)

    @property
    def began(self) -> list[Touch]:
        """Those of them that had not in the step before."""
        manager = self._contact_manager
        return self._touches(np.setdiff1d(manager.touching, manager.touched_before))

    @property
    def ended(self) -> list[tuple[Body, Body]]:
        """The pairs that pushed in the step before, and not in the last."""
        manager = self._contact_manager
        keys = np.setdiff1d(manager.touched_before, manager.touching).tolist()
        return [(self.slots[a], self.slots[b]) for a, b in map(slots_of, keys)]

    def on_contact(self, response: Callable[[Touch], object]) -> None:
        """Call ``response(touch)`` when a pair has begun to touch. It may change the world."""
        checks.instance("response", response, Callable, "a function of a Touch")
        self._responses.append(response)

    def _touches(self, keys: np.ndarray) -> list[Touch]:
        manager = self._contact_manager
        return [touch_of(manager, c, self.slots) for c in manager.numbers_of(keys)]

    # The world as kernels see it

    @property
    def records(self) -> Records[BodyState]:
        """What the kernels know of the bodies: one record a slot."""
        return self._pool.records

    @property
    def slots(self) -> list[Any]:
        """The body in each slot, or None."""
        return self._pool.slots

    @property
    def tables(self) -> ShapeTables:
        """The bodies' shapes, for kernels."""
        return self._laid_out().state.tables

    @property
    def version(self) -> int:
        """It counts the changes to the bodies and joints."""
        return self._version

    def filters(self) -> Filters:
        """Each slot's group bits, and the keys of the pairs that never collide."""
        joined = [(joint.a, joint.b) for joint in self._joints if not joint.collide]
        return self._collision_filter.as_arrays(joined)

    def _changed(self) -> None:
        """What the kernels were laid out for is out of date."""
        self._version += 1
        self._must_refit = True

    def _laid_out(self) -> Arrays:
        """The kernels' arrays, up to date with the bodies, the joints and the switches."""
        if self._laid_out_for != self._version:
            self._arrays = Arrays(
                self.dimensions,
                self._settings(),
                self._pool,
                self.bodies,
                self.joints,
                self._contact_manager,
            )
            self._filters = self.filters()
            if self._waters:
                self._hulls = hulls_of(self._arrays.shapes, self.dimensions)
            self._laid_out_for = self._version
        return self._arrays

    def _settings(self) -> Settings:
        """A count of 0 lets each island choose."""
        switches = {name: getattr(self, name) for name in SWITCHES}
        direct = self.joint_solver == "direct"
        return Settings(self.substeps or 0, self.iterations or 0, direct=direct, **switches)

    def __getstate__(self) -> dict[str, Any]:
        """Arrays that look into others would come apart in a copy, so it lays them out afresh."""
        return super().__getstate__() | {"_arrays": None, "_laid_out_for": None}

    # What every ``Simulation`` supplies

    def _recorder(self, contacts: bool = False) -> Recorder:  # type: ignore[override]
        return Recorder(self, contacts)

    def _read(self, name: str) -> np.ndarray:
        if name == "position":
            return self.poses[:, : self.dimensions].copy()
        return self.records[name][self._laid_out().slots]

    def _write(self, name: str, value: np.ndarray) -> None:
        changed = np.flatnonzero((value != self._read(name)).any(axis=1))
        bodies = self.bodies
        # A static body refuses a velocity, so it is asked before any other is changed.
        for number in sorted(changed, key=lambda number: bodies[number].kind != "static"):
            setattr(bodies[number], name, value[number])

    def _things(self) -> Things:
        records = self.records
        dynamic = self._arrays.dynamic
        position = records["position"][dynamic]
        velocity = records["velocity"][dynamic]
        mass = 1 / records["inverse_mass"][dynamic]
        substep = records["substep"][dynamic, None]
        return Things(position, velocity, mass, self._arrays.radii, self._time, substep)

    def _steer(self, velocity: np.ndarray) -> None:
        self.records["velocity"][self._arrays.dynamic] = velocity

    def _assigned(self, name: str) -> None:
        if name in ("gravity", "forces"):  # one of the forces may stand in for gravity
            self._gravity_vector = checked_vector("gravity", self._gravity, self.dimensions)
        if name == "forces":
            self._waters = [force for force in self.forces if isinstance(force, Water)]
        if name != "gravity":
            self._laid_out_for = None
