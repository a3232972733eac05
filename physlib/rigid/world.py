"""A world of rigid bodies and joints. ``World.step``, with ``advance``, outlines the engine:

    forces → broad phase → narrow phase → solve and move → respond

``engine.py`` calls the kernel for each. The rest of the class is what a user does between
steps: adding and removing bodies, and asking what touched. ``joining.py`` has its ways to make
joints.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from physlib import checks
from physlib.attributes import assignable, read_only
from physlib.checks import RotationLike, SpinLike, VectorLike
from physlib.compiling.records import Records
from physlib.geometry import Capsule, Compound, Hull, Shape, Terrain
from physlib.geometry.colliders import Collider
from physlib.geometry.proxies import ShapeTables
from physlib.loads import Things
from physlib.rigid import queries
from physlib.rigid.body import USUAL_FRICTION, Body, checked_mass
from physlib.rigid.engine import Engine
from physlib.rigid.filtering import CollisionFilter
from physlib.rigid.joining import Joining
from physlib.rigid.joints import Joint
from physlib.rigid.queries import Ray, RayHit
from physlib.rigid.recording import Recorder, Recording
from physlib.rigid.scenery import add_static_bodies, checked_for_bodies
from physlib.rigid.state import DRIVEN, DYNAMIC, STATIC, BodyState, JointState, Settings
from physlib.rigid.storage import Storage
from physlib.rigid.substeps import MAX_SUBSTEPS
from physlib.rigid.touches import Touch, touches_of, touching_keys
from physlib.rigid.water import Water, apply_buoyancy, hulls_of
from physlib.rotations import KINDS, checked_spin, checked_vector, inverse_inertia_of
from physlib.running import BlewUp
from physlib.simulation import Simulation
from physlib.vectors import AnyVector, length

MAX_BODIES = 1_000_000
MAX_SPLITS = 1000  # how often one step may stop for a very fast hit
TOO_STIFF = "look for a force too stiff for dt"
SWITCHES = "warm_starting", "sleeping", "continuous", "friction", "restitution", "gyroscopic"


def _dimensions_of(gravity: VectorLike, forces: Any) -> int:
    """Those of the gravity or, with none, of the first force that has any. Otherwise 2."""
    if gravity is not None:
        return len(checks.point("gravity", gravity, "m/s²"))
    sizes = (
        getattr(force, "dimensions", None) for force in checks.list_of("forces", forces, object, "")
    )
    return next(filter(None, sizes), 2)


def _span_for(safe_time: float, time_left: float, interval: float) -> float:
    """How far to step (s). It is long enough for the step to end, and leaves no sliver."""
    if safe_time >= time_left:
        return time_left
    span = max(safe_time, interval / MAX_SPLITS)
    return time_left if span > 0.999 * time_left else span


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


class World(Joining, Simulation[Recording]):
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
        self._storage = Storage(dimensions)
        self._collision_filter = CollisionFilter()
        self._engine: Engine | None = None  # until it is next needed
        self._stepper: Callable[[float], None] | None = None  # soft bodies that step it with them
        self._version = 0
        self._last_dt = 1.0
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
        dt = checks.positive("dt", dt, "s")
        if self._stepper:  # soft bodies are tied to it, and take their steps along with it
            self._stepper(dt)
            self._last_dt = dt
        else:
            self.advance(dt)
        if self._responses:
            self._respond()

    def advance(self, dt: float, is_new_step: bool = True) -> None:
        """The heart of ``step``: it moves only the rigid bodies, and calls no response."""
        engine = self._laid_out()
        for interval in self._apply_forces(engine, dt):  # all of dt, unless a force is very stiff
            time_left = interval
            while time_left > 0:  # once, unless something is too fast for a whole step
                if not engine.broad_phase(time_left):
                    raise BlewUp(f"the world blew up at {self.time:.3g} s: {TOO_STIFF}")
                safe_time = engine.narrow_phase(time_left, is_new_step)  # from the times of impact
                span = _span_for(safe_time, time_left, interval)
                engine.solve_and_move(span, interval)
                time_left -= span
                is_new_step = False

    def _apply_forces(self, engine: Engine, dt: float) -> Iterable[float]:
        """Each interval of a step (s), with the bodies' accelerations set for it.

        An *interval* is a time for which the forces are held steady. Usually it is the whole step.
        """
        vars(self)["_last_dt"] = dt  # past the check of names, which is slow for a small world
        if self._field or self._waters:
            return self._apply_own_forces(engine, dt)
        engine.apply_forces(dt)
        vars(self)["_time"] += dt
        return (dt,)

    def _apply_own_forces(self, engine: Engine, dt: float) -> Iterator[float]:
        """Add the world's ``forces`` to those that were applied by hand."""
        records = self.records
        by_hand = {name: records[name].copy() for name in ("force", "torque") if self._field}
        for interval, load in self._parts_of(dt):
            if load:
                records["force"] = by_hand["force"]
                records["torque"] = by_hand["torque"]
                records["force"][engine.dynamic] += load.force
                records["damping"][engine.dynamic] += load.damping
            for water in self._waters:
                values = water.density, water.level, water.slowing
                apply_buoyancy(records, self._hulls, *values, self._gravity_vector, interval)
            engine.apply_forces(interval)
            yield interval

    def _respond(self) -> None:
        """Tell the user's responses of each pair that has begun to touch."""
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
        engine = self._laid_out()
        center = self.records["position"][engine.slots]
        rotation = self.records["rotation"][engine.slots]
        to_center = KINDS[self.dimensions].rotation(*rotation.T).rotate(engine.centroids)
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
        rolling_friction: float = 0.0,
        restitution: float = 0.0,
        group: Hashable = None,
        ignores: Sequence[Hashable] = (),
    ) -> Body:
        """A new body, of 1 kg unless it is given a ``mass`` or a ``density``.

        A ``static`` body never moves. A ``driven``, or kinematic, one keeps the motion that you
        give it, whatever it meets. A terrain is static unless it is driven. A pair's friction is
        √(μ₁μ₂), and it has the larger rolling friction and the larger restitution. A body passes
        through those whose ``group`` it ``ignores``.
        """
        dimensions = self.dimensions
        kinds = Capsule | Hull | Compound | Terrain
        checks.instance("shape", shape, kinds, "a shape, such as geometry.Box(1, 1)")
        if shape.dimensions != dimensions:
            raise ValueError(
                f"the shape is in {shape.dimensions}D, but the world is in {dimensions}D"
            )
        _, origin, rotation = shape.at(position, rotation)
        velocity = checked_vector("velocity", velocity, dimensions, "m/s")
        spin = checked_spin("spin", spin, dimensions, "rad/s")
        if isinstance(shape, Terrain):
            if not (mass is density is inertia is None):
                raise ValueError("a terrain has no mass, density or inertia, and is never dynamic")
            static = static or not driven
        if static and (driven or any(velocity) or any(spin)):
            raise ValueError("a static body cannot move: use driven=True alone for one that does")
        kind = STATIC if static else DRIVEN if driven else DYNAMIC
        mass, inertia = checked_mass(shape, mass, density, inertia)
        friction = checks.non_negative("friction", friction)
        rolling_friction = checks.non_negative("rolling_friction", rolling_friction)
        restitution = checks.between("restitution", restitution, 0, 1)
        checks.count("the number of bodies", len(self._bodies) + 1, MAX_BODIES)
        ignores = checks.list_of("ignores", ignores, Hashable, "a group's name")
        group_bit = self._collision_filter.bits_of([group])
        ignored_bits = self._collision_filter.bits_of(ignores)

        slot = self._storage.add(shape, kind)
        record = self.records[slot]
        record.group_bit = group_bit
        record.ignored_bits = ignored_bits
        record.position = origin + rotation.rotate(type(origin)(*shape.centroid.tolist()))
        record.rotation = rotation
        record.velocity = velocity
        record.spin = spin
        record.friction = friction
        record.rolling_friction = rolling_friction
        record.restitution = restitution
        if kind == DYNAMIC:
            record.inverse_mass = 1 / mass
            record.local_inverse_inertia = inverse_inertia_of(inertia)
        else:
            mass = math.inf
            inertia = np.where(inertia == 0, 0, math.inf)[()]
        body = Body(self, slot, shape, mass, inertia)
        self.slots[slot] = body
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
            self._collision_filter.forget(body)
            self._storage.remove(body.slot)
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
            near = self._storage.note_moved(body.slot)
            held = [(j.b if j.a is body else j.a).slot for j in self._joints_of(body)]
            woken = [body.slot, *near, *held]
        self._wake(woken)

    def _wake(self, slots: Any) -> None:
        for name in "asleep", "still_time", "last_drift":
            self.records[name][slots] = 0

    def surface_of(self, body: Body) -> dict[str, Any]:
        """The keywords of ``add`` that give another body this one's material and groups."""
        return {
            "friction": body.friction,
            "rolling_friction": body.rolling_friction,
            "restitution": body.restitution,
            "group": self._collision_filter.groups_in(body.record.group_bit)[0],
            "ignores": self._collision_filter.groups_in(body.record.ignored_bits),
        }

    def _own(self, name: str, body: Any) -> Body:
        if not (isinstance(body, Body) and body in self._bodies):
            raise checks.refuse(name, body, "", "a body that is in this world")
        return body

    # Joints

    @property
    def joints(self) -> list[Joint]:
        return read_only("joints", list(self._joints))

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
        return touches_of(self._storage, self._last_dt, only_new=False)

    @property
    def began(self) -> list[Touch]:
        """Those of them that had not in the step before."""
        return touches_of(self._storage, self._last_dt, only_new=True)

    @property
    def ended(self) -> list[tuple[Body, Body]]:
        """The pairs that pushed in the step before, and not in the last."""
        now, before = touching_keys(self._storage)
        pairs = (divmod(key, 1 << 32) for key in np.setdiff1d(before, now).tolist())
        return [(self.slots[a], self.slots[b]) for a, b in pairs]

    def on_contact(self, response: Callable[[Touch], object]) -> None:
        """Call ``response(touch)`` when a pair has begun to touch. It may change the world."""
        checks.instance("response", response, Callable, "a function of a Touch")
        self._responses.append(response)

    # Queries

    def ray_cast(
        self,
        origin: VectorLike,
        direction: VectorLike,
        max_distance: float = 1e9,
        *,
        ignore: Body | None = None,
    ) -> RayHit | None:
        """The first body that a ray meets, or None. From inside one, that is at a distance of 0."""
        start = self._point("origin", origin)
        along = self._point("direction", direction)
        along /= checks.positive("the length of direction", length(along))
        max_distance = checks.non_negative("max_distance", max_distance, "m")
        ignored = -1 if ignore is None else self._own("ignore", ignore).slot
        return self._cast(start, along, max_distance, ignored, -1)

    def bodies_at(self, point: VectorLike) -> list[Body]:
        """Those that hold a point, in the order that they were added."""
        point = self._point("point", point)
        engine = self._laid_out()
        holds = engine.kernel(queries.holds_point, 0, point)
        parts = engine.state.value.parts
        near = engine.kernel(queries.parts_at, point)(engine.state.handle, point).tolist()
        slots = {parts["body"][part] for part in near if holds(engine.state.handle, part, point)}
        return [body for body in self._bodies if body.slot in slots or self._is_under(body, point)]

    def _is_under(self, body: Body, point: AnyVector) -> bool:
        """A point is in a terrain's solid if a ray up or down from it meets a facet from behind."""
        if not isinstance(body.shape, Terrain):
            return False
        for along in point.up(), -point.up():
            if hit := self._cast(point, along, math.inf, -1, body.slot):
                return bool(hit.normal @ along > 0)
        return False

    def _cast(
        self, origin: AnyVector, along: AnyVector, distance: float, ignored: int, only: int
    ) -> RayHit | None:
        engine = self._laid_out()
        rays = np.array(
            [(origin, along, distance, along, -1, ignored, only)], Ray.dtype(len(along))
        )
        engine.kernel(queries.cast_ray, rays)(engine.state.handle, rays)
        _, _, distance, normal, slot, *_ = rays[0].item()
        if slot < 0:
            return None
        return RayHit(self.slots[slot], distance, np.array(origin + along * distance), normal)

    def _point(self, name: str, value: VectorLike) -> AnyVector:
        return KINDS[self.dimensions].vector(*checks.vector(name, value, self.dimensions, "m"))

    # The world as kernels see it

    @property
    def records(self) -> Records[BodyState]:
        """What the kernels know of the bodies: one record a slot."""
        return self._storage.bodies.records

    @property
    def joint_records(self) -> Records[JointState]:
        """The same for the joints, in the order of ``joints``."""
        return self._laid_out().state.value.joints

    @property
    def slots(self) -> list[Any]:
        """The body in each slot, or None."""
        return self._storage.slots

    @property
    def tables(self) -> ShapeTables:
        """The bodies' shapes, for kernels."""
        return self._laid_out().state.value.tables

    @property
    def version(self) -> int:
        """It counts the changes to the bodies and joints."""
        return self._version

    def _changed(self) -> None:
        """What the kernels were laid out for is out of date."""
        self._version += 1
        self._engine = None

    def _laid_out(self) -> Engine:
        """The kernels' arrays, up to date with the bodies, the joints and the switches."""
        engine = self._engine
        if engine is None:
            joined = [(joint.a, joint.b) for joint in self._joints if not joint.collide]
            ignored = self._collision_filter.keys(joined)
            things = list(self._bodies), list(self._joints), ignored
            engine = Engine(self._storage, self._gravity_vector, self._settings(), *things)
            if self._waters:
                self._hulls = hulls_of(self.bodies, self.dimensions)
            self._engine = engine
        if self._storage.statics_have_moved:
            engine.fit_static_parts()
        return engine

    def _settings(self) -> Settings:
        """A count of 0 lets each island choose."""
        switches = {name: getattr(self, name) for name in SWITCHES}
        direct = self.joint_solver == "direct"
        return Settings(self.substeps or 0, self.iterations or 0, direct=direct, **switches)

    def __getstate__(self) -> dict[str, Any]:
        """Arrays that look into others would come apart in a copy, so it lays them out afresh."""
        return super().__getstate__() | {"_engine": None}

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
        engine = self._laid_out()
        dynamic = engine.dynamic
        position = records["position"][dynamic]
        velocity = records["velocity"][dynamic]
        mass = 1 / records["inverse_mass"][dynamic]
        substep = records["substep"][dynamic, None]
        return Things(position, velocity, mass, engine.radii, self._time, substep)

    def _steer(self, velocity: np.ndarray) -> None:
        self.records["velocity"][self._laid_out().dynamic] = velocity

    def _assigned(self, name: str) -> None:
        if name in ("gravity", "forces"):  # one of the forces may stand in for gravity
            self._gravity_vector = checked_vector("gravity", self._gravity, self.dimensions)
        if name == "forces":
            self._waters = [force for force in self.forces if isinstance(force, Water)]
        if name != "gravity":
            self._engine = None
        elif self._engine:  # a game may tilt it in every step
            self._engine.state.replace("gravity", self._gravity_vector)
        if name in SWITCHES or name in ("substeps", "iterations", "joint_solver"):
            self._wake(...)
