"""One body of a world, as its user holds it."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Protocol

import numpy as np

from physlib import checks
from physlib.attributes import Refused, Strict, read_only
from physlib.checks import SpinLike, VectorLike
from physlib.compiling.records import Records
from physlib.geometry import Placed, Shape
from physlib.rigid.state import DRIVEN, DYNAMIC, STATIC, BodyState
from physlib.rotations import (
    checked_rotation,
    checked_spin,
    checked_vector,
    inverse_inertia_of,
    matrices,
)
from physlib.vectors import AnyVector, Spin

USUAL_FRICTION = 0.6
KIND_NAMES = {STATIC: "static", DRIVEN: "driven", DYNAMIC: "dynamic"}


Inertia = Annotated[Any, float, np.ndarray]  # a moment in the plane, and a tensor in space


class BodyOwner(Protocol):
    """A ``World``, as far as its bodies and joints need to know it. It imports them."""

    dimensions: int

    @property
    def records(self) -> Records[BodyState]: ...
    @property
    def add(self) -> Callable[..., "Body"]: ...
    def replace(self, body: "Body", heirs: Sequence["Body"]) -> None: ...
    def ignore(self, a: "Body", b: "Body") -> None: ...
    def surface_of(self, body: "Body") -> dict[str, Any]: ...
    def disturb(self, body: "Body", moved: bool = False) -> None: ...
    def _changed(self) -> None: ...


def plain(name: str, value: AnyVector | Spin) -> Any:
    """A vector as a read-only array, and a spin in the plane as a number."""
    return value[0] if len(value) == 1 else read_only(name, np.array(value))


def checked_mass(shape: Shape, mass: Any, density: Any, inertia: Any) -> tuple[float, Inertia]:
    """A new body's mass (kg) and inertia (kg·m²), from whichever of these were given."""
    if mass is not None and density is not None:
        raise ValueError("give a mass or a density, and not both")
    if density is not None:
        mass = checks.positive("density", density, "kg/m³") * shape.volume
    mass = checks.positive("mass", 1.0 if mass is None else mass, "kg")
    if inertia is None:
        return mass, mass * shape.inertia
    if shape.dimensions == 2:
        return mass, checks.positive("inertia", inertia, "kg·m²")
    tensor = checks.finite_array("inertia", inertia, "kg·m²")
    tensor = np.diag(tensor) if tensor.shape == (3,) else tensor
    symmetric = tensor.shape == (3, 3) and np.allclose(tensor, tensor.T)
    if not symmetric or np.linalg.eigvalsh(tensor)[0] <= 0:
        allowed = "three positive moments, or their 3 × 3 tensor"
        raise checks.refuse("inertia", inertia, "kg·m²", allowed)
    return mass, tensor


class Body(Strict):
    """Made by ``World.add``. Its motion, mass and surface can be read, and assigned.

    ``position`` is that of the shape's own origin, and ``velocity`` that of the centre of mass.
    In 2D a spin, a torque and an inertia are plain numbers. What is not dynamic has infinite mass.
    """

    world: BodyOwner
    slot: int
    shape: Shape

    def __init__(
        self, world: BodyOwner, slot: int, shape: Shape, mass: float, inertia: Inertia
    ) -> None:
        self.world = world
        self.slot = slot
        self.shape = shape
        self._mass = mass
        self._inertia = inertia
        self._removed = False
        self._kind = KIND_NAMES[world.records[slot].kind]

    @property
    def removed(self) -> bool:
        return self._removed

    @property
    def record(self) -> BodyState:
        if self.removed:
            raise ValueError("this body has been removed from its world")
        return self.world.records[self.slot]

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def mass(self) -> float:
        """In kg. A new mass scales the inertia with it, and keeps the velocity."""
        return self._mass

    @mass.setter
    def mass(self, value: float) -> None:
        mass = checks.positive("mass", value, "kg")
        with np.errstate(invalid="ignore"):  # what is not dynamic is refused next
            self._set_mass("mass", mass, self._inertia * (mass / self._mass))

    @property
    def inertia(self) -> Inertia:
        """About the centre of mass, in the body's own axes (kg·m²)."""
        return read_only("inertia", np.copy(self._inertia)[()])

    @inertia.setter
    def inertia(self, value: Any) -> None:
        self._set_mass("inertia", self._mass, value)

    def _set_mass(self, name: str, mass: float, inertia: Any) -> None:
        if self.kind != "dynamic":
            raise ValueError(f"a {self.kind} body's {name} is infinite, and cannot be assigned")
        record = self.record
        self._mass, self._inertia = checked_mass(self.shape, mass, None, inertia)
        record.inverse_mass = 1 / self._mass
        record.local_inverse_inertia = inverse_inertia_of(self._inertia)
        self.world.disturb(self, moved=True)
        self.world._changed()

    @property
    def friction(self) -> float:
        """Coulomb's μ. A pair has √(μ₁μ₂)."""
        return self.record.friction

    @friction.setter
    def friction(self, value: float) -> None:
        self.record.friction = checks.non_negative("friction", value)
        self.world.disturb(self, moved=True)

    @property
    def rolling_friction(self) -> float:
        """A ball that rolls on the level slows at this times g. A pair has the larger."""
        return self.record.rolling_friction

    @rolling_friction.setter
    def rolling_friction(self, value: float) -> None:
        self.record.rolling_friction = checks.non_negative("rolling_friction", value)
        self.world.disturb(self, moved=True)

    @property
    def restitution(self) -> float:
        """From 0 to 1. A pair has the larger."""
        return self.record.restitution

    @restitution.setter
    def restitution(self, value: float) -> None:
        self.record.restitution = checks.between("restitution", value, 0, 1)

    @property
    def world_inertia(self) -> Inertia:
        """Its inertia in the world's axes, R I Rᵀ (kg·m²)."""
        R = matrices(self.record.rotation)
        return self.inertia if len(R) == 2 else R @ self._inertia @ R.T

    @property
    def center(self) -> np.ndarray:
        """Its centre of mass."""
        return plain("center", self.record.position)

    @center.setter
    def center(self, value: Any) -> None:
        self.position = self._vector("center", value, "m") - self._to_center()

    def _to_center(self) -> AnyVector:
        return self.record.rotation.rotate(self._vector("", self.shape.centroid))

    @property
    def position(self) -> np.ndarray:
        return plain("position", self.record.position - self._to_center())

    @position.setter
    def position(self, value: Any) -> None:
        self.record.position = self._vector("position", value, "m") + self._to_center()
        self.world.disturb(self, moved=True)

    @property
    def rotation(self) -> Any:
        """An angle from −π to π in 2D, and a quaternion (w, x, y, z) in 3D."""
        rotation = self.record.rotation
        if len(rotation) == 2:
            return math.atan2(rotation.sin, rotation.cos)
        return plain("rotation", rotation)

    @rotation.setter
    def rotation(self, value: Any) -> None:
        origin = self.position
        self.record.rotation = checked_rotation(value, self.world.dimensions)
        self.position = origin

    @property
    def angle(self) -> float:
        """In 2D, the same as ``rotation`` (rad)."""
        self._require_2d()
        return self.rotation

    @angle.setter
    def angle(self, value: float) -> None:
        self._require_2d()
        self.rotation = checks.finite("angle", value, "rad")

    def _require_2d(self) -> None:
        if self.world.dimensions == 3:
            raise Refused("a body in 3D has no one angle: use its rotation")

    @property
    def velocity(self) -> np.ndarray:
        return plain("velocity", self.record.velocity)

    @velocity.setter
    def velocity(self, value: Any) -> None:
        self._set_motion("velocity", self._vector("velocity", value, "m/s"))

    @property
    def spin(self) -> Any:
        """Its angular velocity, in the world's axes (rad/s)."""
        return plain("spin", self.record.spin)

    @spin.setter
    def spin(self, value: Any) -> None:
        self._set_motion("spin", checked_spin("spin", value, self.world.dimensions, "rad/s"))

    @property
    def asleep(self) -> bool:
        return bool(self.record.asleep)

    @property
    def placed(self) -> Placed:
        """Its shape where it is now, for ``geometry.distance`` and the like."""
        return self.shape.at(self.position, self.record.rotation)

    @property
    def angular_momentum(self) -> Any:
        """I ω, about its centre of mass (kg·m²/s)."""
        return np.dot(self.world_inertia, self.spin)

    @property
    def kinetic_energy(self) -> float:
        """½mv² + ½ ω·Iω (J)."""
        moving = self.mass * self.velocity @ self.velocity
        turning = np.dot(self.spin, self.angular_momentum)
        return float(moving + turning) / 2

    def to_world(self, point: VectorLike) -> np.ndarray:
        """Where a point of the shape's own frame is now."""
        return self.position + self.record.rotation.rotate(self._vector("point", point, "m"))

    def velocity_at(self, point: VectorLike) -> np.ndarray:
        """The velocity of the part of it that is at a point of the world."""
        return plain("velocity", self.record.velocity + self.record.spin.cross(self._arm(point)))

    def apply_force(self, force: VectorLike, at: VectorLike = None) -> None:
        """A force for the next step (N), at a point of the world or at the centre of mass."""
        force = self._vector("force", force, "N")
        arm = self._arm(at)
        record = self._dynamic()
        record.force += force
        record.torque += arm.moment(force)

    def apply_torque(self, torque: SpinLike) -> None:
        """A torque for the next step (N·m)."""
        self._dynamic().torque += checked_spin("torque", torque, self.world.dimensions, "N·m")

    def apply_impulse(self, impulse: VectorLike, at: VectorLike = None) -> None:
        """Change its motion at once, by a blow (N·s)."""
        impulse = self._vector("impulse", impulse, "N·s")
        arm = self._arm(at)
        record = self._dynamic()
        inverse_inertia = record.local_inverse_inertia.rotated(record.rotation)
        self._set_motion("velocity", record.velocity + impulse * record.inverse_mass)
        self._set_motion("spin", record.spin + inverse_inertia.spin_from(arm.moment(impulse)))

    def _vector(self, name: str, value: Any, unit: str = "") -> AnyVector:
        return checked_vector(name, value, self.world.dimensions, unit)

    def _arm(self, point: VectorLike) -> AnyVector:
        center = self.record.position
        return center * 0.0 if point is None else self._vector("at", point, "m") - center

    def _dynamic(self) -> BodyState:
        if self.record.kind != DYNAMIC:
            raise ValueError(f"a {self.kind} body ignores forces: only a dynamic one can be pushed")
        return self.record

    def _set_motion(self, name: str, value: AnyVector | Spin) -> None:
        if self.record.kind == STATIC and any(value):
            raise ValueError(f"a static body has no {name}: add it with driven=True to move it")
        setattr(self.record, name, value)
        self.world.disturb(self)

    def __repr__(self) -> str:
        where = "removed" if self.removed else f"{self.kind}, at {np.round(self.position, 3) + 0.0}"
        return f"Body({type(self.shape).__name__}, {where})"
