"""What every soft body has: nodes with mass, pins, loads, outside forces and colliders."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from physlib import checks
from physlib.attributes import assignable, read_only
from physlib.checks import ArrayLike, VectorLike
from physlib.compiling.records import Records
from physlib.geometry.colliders import Collider, checked_colliders
from physlib.geometry.obstacles import obstacles_of
from physlib.impacts import Material
from physlib.loads import Load, Things
from physlib.recording import Recorder
from physlib.running import TOO_FAST, BlewUp
from physlib.simulation import Simulation, _gravity_of
from physlib.soft.meshes import Surface
from physlib.soft.nodes import Node

Result = TypeVar("Result", covariant=True)

MAX_NODES = 2_000_000
WORK_PER_CALL = 2_000_000  # compiled code cannot be interrupted, so it returns this often


def checked_indices(name: str, value: Any, width: int, count: int) -> np.ndarray:
    """Rows of ``width`` numbers of nodes."""
    rows = checks.finite_array(name, value)
    rows = rows if rows.size else rows.reshape(0, width)
    if rows.ndim != 2 or rows.shape[1] != width:
        raise checks.refuse(f"the shape of {name}", rows.shape, "", f"(any number, {width})")
    wrong = ((rows < 0) | (rows >= count) | (rows % 1 != 0)).any(axis=1)
    if wrong.any():
        row = int(np.argmax(wrong))
        shown = [int(index) if index % 1 == 0 else index for index in rows[row].tolist()]
        allowed = f"indices of nodes, which are whole numbers from 0 to {count - 1}"
        raise checks.refuse(f"{name}[{row}]", shown, "", allowed)
    return rows.astype(np.int64)


class SoftBody(Simulation[Result]):
    """``gravity`` (m/s²) is the Earth's, unless it is given or is among the ``forces``.

    ``forces`` and ``colliders`` are those of particles. A collider's friction counts, and keeps
    each node ``radius`` (m) away. Without ``substeps``, each step takes as many as it needs.

    Given a ``world``, it has that world's gravity, and it and the rigid bodies push on each other.
    A step or a run of either is then one of both.
    """

    world: Any

    def __init__(
        self,
        position: np.ndarray,
        mass: np.ndarray,
        *,
        velocity: ArrayLike = None,
        gravity: VectorLike = None,
        forces: Sequence[Any] = (),
        colliders: Sequence[Any] = (),
        radius: float = 0.0,
        substeps: int | None = None,
        world: Any = None,
    ) -> None:
        count, size = position.shape
        checks.count("the number of nodes", count, MAX_NODES)
        if world is not None:
            from physlib.soft.coupling import stepper  # it imports the rigid engine

            stepper.checked_world(world, size)
            gravity = world.gravity if gravity is None else gravity
        self.world = world
        super().__init__(size, gravity, forces, substeps)
        self._anchors: dict[int, tuple[Any, np.ndarray]] = {}  # a body, and a point in its axes
        self._pinnings = 0  # it counts the changes to what is pinned
        self._known_surface: Surface | None = None
        self._mass = mass
        self._nodes = Node.zeros(count, size)
        self._nodes["position"] = position
        self._nodes["inverse_mass"] = 1 / mass
        self._loads = np.zeros((count, size))
        self.velocity = np.zeros(size) if velocity is None else velocity
        self.colliders = colliders
        self.radius = radius

    @property
    def gravity(self) -> np.ndarray:
        """In m/s². It is its world's, if it has one."""
        return self._gravity if self.world is None else self.world.gravity

    @gravity.setter
    def gravity(self, value: Any) -> None:
        self._require_worlds_gravity(checks.vector("gravity", value, self.dimensions, "m/s²"))
        Simulation.gravity.fset(self, value)  # type: ignore[attr-defined]

    def _require_fit(self, forces: list[Any]) -> None:
        if listed := [each for each in map(_gravity_of, forces) if each is not None]:
            self._require_worlds_gravity(np.sum(listed, axis=0))

    def _require_worlds_gravity(self, gravity: Any) -> None:
        if self.world is not None and (gravity != self.world.gravity).any():
            own = tuple(self.world.gravity.tolist())
            allowed = f"that of its world, {own}: leave it out, or assign world.gravity"
            raise checks.refuse("gravity", tuple(map(float, gravity)), "m/s²", allowed)

    @assignable
    def colliders(self, value: Any) -> list[Collider]:
        """Fixed things, as for particles. A node does not bounce off one: its body does."""
        colliders = checked_colliders(value, self.dimensions)
        self._obstacles = obstacles_of(colliders, self.dimensions)
        self._obstacles.shapes["material"] *= [name == "friction" for name in Material._fields]
        return colliders

    @assignable
    def radius(self, value: float) -> float:
        """How far each node keeps from the colliders (m)."""
        return checks.non_negative("radius", value, "m")

    @property
    def nodes(self) -> Records[Node]:
        """What the kernels know of each node."""
        return self._nodes

    @property
    def mass(self) -> np.ndarray:
        """Each node's (kg)."""
        return read_only("mass", self._mass)

    @property
    def pinned(self) -> np.ndarray:
        """Which nodes are held, by anything. Change it with ``pin`` and ``unpin``."""
        pinned = self._nodes["inverse_mass"] == 0
        if self._anchors:
            pinned[list(self._live_anchors())] = True
        return read_only("pinned", pinned)

    def pin(self, which: ArrayLike, velocity: VectorLike = None, *, to: Any = None) -> None:
        """Hold some nodes still, or move them steadily. ``which`` is a mask, or their indices.

        Pinned ``to`` a body of its world, they keep their places on that body, and pull on it.
        """
        chosen = self._chosen(which)
        if to is not None:
            self._pin_to(chosen, to, velocity)
            return
        size = self.dimensions
        steady = np.zeros(size) if velocity is None else velocity
        steady = checks.one_each("velocity", steady, (len(chosen), size), "m/s")
        if self._nodes["inverse_mass"][chosen].any():
            self._release(chosen)
        self._nodes["velocity"][chosen] = steady
        self._nodes["inverse_mass"][chosen] = 0

    def _pin_to(self, chosen: np.ndarray, body: Any, velocity: VectorLike) -> None:
        if self.world is None:
            raise ValueError(
                "to pin it to a body, make the soft body in that body's world: "
                "soft.cloth(..., world=world)"
            )
        if not any(body is each for each in self.world.bodies):
            raise checks.refuse("to", body, "", "a body that is in the soft body's world")
        if velocity is not None:
            raise ValueError("give a velocity or a body to pin to, and not both")
        self._release(chosen)
        to_body = body.record.rotation.inverse()
        for node in chosen.tolist():
            arm = self._nodes[node].position - body.record.position
            self._anchors[node] = body, np.array(to_body.rotate(arm))

    def unpin(self, which: ArrayLike) -> None:
        self._release(self._chosen(which))

    def _release(self, chosen: np.ndarray) -> None:
        self._nodes["inverse_mass"][chosen] = 1 / self.mass[chosen]
        self._pinnings += 1
        for node in chosen.tolist() if self._anchors else ():
            self._anchors.pop(node, None)

    def _live_anchors(self) -> dict[int, tuple[Any, np.ndarray]]:
        """A body that is removed from its world lets go of its nodes."""
        return {node: held for node, held in self._anchors.items() if not held[0].removed}

    def load(self, which: ArrayLike, force: ArrayLike) -> None:
        """From now on, pull on some nodes with this force in all (N), or with one for each."""
        chosen = self._chosen(which)
        each = checks.one_each("force", force, (len(chosen), self.dimensions), "N")
        self._loads[chosen] = each / (len(chosen) if np.ndim(force) == 1 else 1)

    def step(self, dt: float = 1 / 60) -> None:
        """Move on by ``dt`` seconds, and its world too if it has one.

        With no world, a step that blows up, or is interrupted, changes nothing.
        """
        if self.world is not None:
            self.world.step(dt)
            return
        dt = checks.positive("dt", dt, "s")
        with self._all_or_nothing():
            for part, load in self._parts_of(dt):
                self._apply_forces(self._gravity, load)
                self._advance(part)
                self._require_calm()

    def _require_calm(self) -> None:
        if not np.abs(self._nodes["velocity"]).max() < TOO_FAST:
            raise BlewUp(f"the body blew up at {self.time:.3g} s: give it more substeps")

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Put the body back as it was, if what is done inside fails or is interrupted."""
        before = self._saved()
        try:
            yield
        except BaseException:
            vars(self).update(before)
            raise

    def _saved(self) -> dict[str, Any]:
        return vars(self) | {"_nodes": self._nodes.view(np.uint8).copy().view(self._nodes.dtype)}

    def _placed(self) -> None:
        """The nodes have been moved by hand."""

    def _advance(self, dt: float) -> None:
        raise NotImplementedError

    def _read(self, name: str) -> np.ndarray:
        return self._nodes[name].copy()

    def _write(self, name: str, value: np.ndarray) -> None:
        self._nodes[name] = value
        if name == "position":
            self._placed()

    def _things(self) -> Things:
        return Things(
            self._read("position"), self._read("velocity"), self._mass, self.radius, self._time
        )

    def _steer(self, velocity: np.ndarray) -> None:
        free = self._nodes["inverse_mass"] > 0
        self._nodes["velocity"][free] = velocity[free]

    def _set_mass(self, mass: np.ndarray) -> None:
        self._mass = mass
        self._nodes["inverse_mass"] = (self._nodes["inverse_mass"] > 0) / mass

    def _apply_forces(self, gravity: np.ndarray, load: Load | None) -> None:
        """Set each node's acceleration and drag from outside, for a whole step."""
        nodes = self._nodes
        force = self._loads
        nodes["drag"] = 0
        nodes["clearance"] = 0
        if load:
            # Each substep takes the damping's part off again.
            force = force + load.force + load.damping[:, None] * nodes["velocity"]
            nodes["drag"] = load.damping * nodes["inverse_mass"]
        # With a row for each axis, NumPy's inner loops are long ones.
        force = force.T + np.asarray(gravity)[:, None] * self._mass
        nodes["acceleration"].T[:] = np.multiply(force, nodes["inverse_mass"], order="C")

    def _recorder(self, **options: Any) -> Recorder[Result]:
        if self.world is None:
            return self._own_recorder(**options)
        from physlib.soft.coupling.recording import SoftRecorder

        return SoftRecorder(self, **options)

    def _own_recorder(self) -> Recorder[Result]:
        raise NotImplementedError

    # What ``coupling/stepper.py`` asks of a soft body in a world

    def _join_world(self) -> None:
        """The last act of making one, so that a body which is refused leaves no trace."""
        if self.world is not None:
            from physlib.soft.coupling import stepper

            self._time = self.world.time
            stepper.join(self, self.world)

    def _intervals(self, dt: float) -> Iterator[float]:
        """Yield each part of a step (s), with the outside forces set for it."""
        self._gravity = self.world.gravity
        self._time = self.world.time
        for part, load in self._parts_of(dt):
            self._apply_forces(self._gravity, load)
            yield part

    def _begin_step(self, dt: float) -> int:
        """Get ready for a step. Returns how many substeps it needs for its own sake."""
        raise NotImplementedError

    def _kick(self, time: float, h: float) -> None:
        """Let all forces change the velocities for h seconds, and leave the positions alone."""
        raise NotImplementedError

    def _between_substeps(self) -> float:
        """Tear or crack. Returns the longest substep (s) that its present shape allows."""
        raise NotImplementedError

    def _surface(self) -> Surface:
        """What bodies can touch. It is the same object until that changes."""
        raise NotImplementedError

    def _chosen(
        self, which: ArrayLike, thing: str = "node", count: int | None = None
    ) -> np.ndarray:
        """The indices that a mask or some indices pick, from ``count`` things or the nodes."""
        count = len(self._nodes) if count is None else count
        which = np.atleast_1d(which)
        if which.dtype == bool:
            if which.shape != (count,):
                raise checks.refuse("the shape of the mask", which.shape, "", f"({count},)")
            which = np.flatnonzero(which)
        if not which.size:
            raise ValueError(f"no {thing} is chosen: if you compared positions, try np.isclose")
        for end in which.min(), which.max():
            checks.count(f"the index of a {thing}", end, count - 1, least=-count)
        return which.ravel() % count
