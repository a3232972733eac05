"""Rotations and inverse inertia tensors, in the plane and in space.

Each idea has a 2D class and a 3D class with the same methods. Code that uses only those
methods is written once, and compiled for both.
"""

from __future__ import annotations

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from physlib import checks
from physlib.checks import ArrayLike
from physlib.compiling import helper, usable_in_kernels
from physlib.vectors import AnyVector, Spin, Vec1, Vec2, Vec3


@helper
def cos_and_sinc(angle_squared: float) -> tuple[float, float]:
    """cos θ and (sin θ)/θ, from θ². Most turns in a step are tiny, and get the quicker series."""
    s = angle_squared
    if s < 1e-3:
        cos = 1 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720)))
        return cos, 1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040)))
    return math.cos(math.sqrt(s)), math.sin(math.sqrt(s)) / math.sqrt(s)


@usable_in_kernels
class Rot2(NamedTuple):
    """A rotation in the plane, as the cosine and sine of its angle."""

    cos: float
    sin: float

    def rotate(self, v: Vec2) -> Vec2:
        return Vec2(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)

    def rotate_axis(self, axis: Vec1) -> Vec1:
        """Rotate a spin or a torque. In the plane it is about z, which stays as it is."""
        return axis

    def inverse(self) -> Rot2:
        return Rot2(self.cos, -self.sin)

    def composed_with(self, first: Rot2) -> Rot2:
        """The rotation that does ``first``, and then this."""
        x, y = self.rotate(Vec2(first.cos, first.sin))
        return Rot2(x, y)

    def turned(self, turn: Vec1) -> Rot2:
        """This rotation, and then ``turn`` radians more."""
        cos, sinc = cos_and_sinc(turn.z * turn.z)
        x, y = self.rotate(Vec2(cos, sinc * turn.z))
        scale = (3 - x * x - y * y) / 2  # normalises it: this is 1/length, for a length near 1
        return Rot2(x * scale, y * scale)

    def as_small_turn(self) -> Vec1:
        """Its angle, if that is small (rad)."""
        return Vec1(math.atan2(self.sin, self.cos))


@usable_in_kernels
class Quaternion(NamedTuple):
    """A rotation by θ about the unit axis n, as (cos θ/2, n sin θ/2)."""

    w: float
    x: float
    y: float
    z: float

    def rotate(self, v: Vec3) -> Vec3:
        """q v q⁻¹, multiplied out: v + 2w (u × v) + 2u × (u × v), where u is (x, y, z)."""
        axis = Vec3(self.x, self.y, self.z)
        twice = axis.cross(v) * 2.0
        return v + twice * self.w + axis.cross(twice)

    def rotate_axis(self, axis: Vec3) -> Vec3:
        return self.rotate(axis)

    def inverse(self) -> Quaternion:
        return Quaternion(self.w, -self.x, -self.y, -self.z)

    def composed_with(self, first: Quaternion) -> Quaternion:
        """The rotation that does ``first``, and then this: Hamilton's product."""
        a = Vec3(self.x, self.y, self.z)
        b = Vec3(first.x, first.y, first.z)
        x, y, z = b * self.w + a * first.w + a.cross(b)
        return Quaternion(self.w * first.w - a.dot(b), x, y, z)

    def turned(self, turn: Vec3) -> Quaternion:
        """This rotation, and then a turn about the world's axis ``turn``, by its length (rad)."""
        cos, sinc = cos_and_sinc(turn.dot(turn) / 4)
        x, y, z = turn * (sinc / 2)
        w, x, y, z = Quaternion(cos, x, y, z).composed_with(self)
        scale = (3 - w * w - x * x - y * y - z * z) / 2  # 1/length, for a length near 1
        return Quaternion(w * scale, x * scale, y * scale, z * scale)

    def as_small_turn(self) -> Vec3:
        """Its axis times 2 sin θ/2, which is θ if that is small."""
        return Vec3(self.x, self.y, self.z) * math.copysign(2.0, self.w)


Rotation = Annotated[Any, Rot2, Quaternion]  # in the plane, and in space


@usable_in_kernels
class InverseInertia2(NamedTuple):
    """1/I, the inverse of a moment of inertia (1/(kg·m²)). It is zero for what cannot turn."""

    inverse_moment: float

    def spin_from(self, momentum: Vec1) -> Vec1:
        """ω = L/I."""
        return momentum * self.inverse_moment

    def momentum_from(self, spin: Vec1) -> Vec1:
        """L = I ω."""
        return spin * (1 / self.inverse_moment)

    def rotated(self, rotation: Rot2) -> InverseInertia2:
        return self

    def is_isotropic(self) -> bool:
        return True

    def as_matrix(self) -> InverseInertia2:
        return self

    def coast(self, rotation: Rot2, spin: Vec1, dt: float) -> tuple[Rot2, Vec1]:
        """The rotation and spin after ``dt`` with no torque."""
        return rotation.turned(spin * dt), spin


@usable_in_kernels
class SymmetricMatrix(NamedTuple):
    """The six different entries of I⁻¹, which are the quickest form to multiply by."""

    xx: float
    yy: float
    zz: float
    xy: float
    xz: float
    yz: float

    def spin_from(self, momentum: Vec3) -> Vec3:
        """ω = I⁻¹ L."""
        x, y, z = momentum
        return Vec3(
            self.xx * x + self.xy * y + self.xz * z,
            self.xy * x + self.yy * y + self.yz * z,
            self.xz * x + self.yz * y + self.zz * z,
        )


@usable_in_kernels
class InverseInertia3(NamedTuple):
    """I⁻¹, the inverse of an inertia tensor with the principal moments I₁ ≤ I₂ ≤ I₃.

    It is kept as a ball's, with a correction along the first principal axis e₁ and the third, e₃:

        I⁻¹ L = L/I₂ + (1/I₁ − 1/I₂) (e₁ · L) e₁ + (1/I₃ − 1/I₂) (e₃ · L) e₃

    ``inverse_moment`` is 1/I₂, and the two brackets are ``excess1`` ≥ 0 and ``excess3`` ≤ 0.
    """

    inverse_moment: float
    excess1: float
    excess3: float
    axis1: Vec3
    axis3: Vec3

    def is_isotropic(self) -> bool:
        """Whether it is the same about every axis, as a ball's or a cube's is."""
        return self.excess1 == self.excess3

    def spin_from(self, momentum: Vec3) -> Vec3:
        """ω = I⁻¹ L."""
        spin = momentum * self.inverse_moment
        if self.is_isotropic():
            return spin
        spin += self.axis1 * (self.excess1 * self.axis1.dot(momentum))
        return spin + self.axis3 * (self.excess3 * self.axis3.dot(momentum))

    def momentum_from(self, spin: Vec3) -> Vec3:
        """L = I ω. The tensor I has the same form as its inverse, with I₁, I₂ and I₃ in it."""
        moment2 = 1 / self.inverse_moment
        moment1 = 1 / (self.inverse_moment + self.excess1)
        moment3 = 1 / (self.inverse_moment + self.excess3)
        excess1 = moment1 - moment2
        excess3 = moment3 - moment2
        return InverseInertia3(moment2, excess1, excess3, self.axis1, self.axis3).spin_from(spin)

    def rotated(self, rotation: Quaternion) -> InverseInertia3:
        """From the body's own axes to the world's: R I⁻¹ Rᵀ."""
        if self.is_isotropic():
            return self
        axis1 = rotation.rotate(self.axis1)
        axis3 = rotation.rotate(self.axis3)
        return InverseInertia3(self.inverse_moment, self.excess1, self.excess3, axis1, axis3)

    def as_matrix(self) -> SymmetricMatrix:
        """Its columns are what it makes of the three axes."""
        xx, xy, xz = self.spin_from(Vec3(1.0, 0.0, 0.0))
        _, yy, yz = self.spin_from(Vec3(0.0, 1.0, 0.0))
        zz = self.spin_from(Vec3(0.0, 0.0, 1.0)).z
        return SymmetricMatrix(xx, yy, zz, xy, xz, yz)

    def coast(self, rotation: Quaternion, spin: Vec3, dt: float) -> tuple[Quaternion, Vec3]:
        """The rotation and spin after ``dt`` with no torque. This tensor is in the body's axes.

        It is the angular momentum L that stays fixed, and not the spin. Each of the three terms of
        I⁻¹ L alone would turn the body steadily about one axis. Taking them in a symmetric order,
        as Verlet does, solves Euler's equations with L exact and the energy bounded.
        """
        if self.is_isotropic():
            return rotation.turned(spin * dt), spin
        momentum = self.rotated(rotation).momentum_from(spin)
        substeps = 1 + int(min(math.sqrt(spin.dot(spin)) * dt / 0.03, 1000))  # of 0.03 rad at most
        whole_of_first = self.excess1 * dt / substeps
        half_of_third = self.excess3 * dt / (2 * substeps)
        for _ in range(substeps):
            rotation = _turned_about(rotation, self.axis3, half_of_third, momentum)
            rotation = _turned_about(rotation, self.axis1, whole_of_first, momentum)
            rotation = _turned_about(rotation, self.axis3, half_of_third, momentum)
        rotation = rotation.turned(momentum * (self.inverse_moment * dt))
        return rotation, self.rotated(rotation).spin_from(momentum)


InverseInertia = Annotated[Any, InverseInertia2, InverseInertia3]  # in the plane, and in space
InverseInertiaMatrix = Annotated[Any, InverseInertia2, SymmetricMatrix]


@helper
def _turned_about(
    rotation: Quaternion, body_axis: Vec3, factor: float, momentum: Vec3
) -> Quaternion:
    """Turned about one of the body's axes e, through the angle ``factor`` × (e · L)."""
    axis = rotation.rotate(body_axis)
    return rotation.turned(axis * (factor * axis.dot(momentum)))


def inverse_inertia_of(inertia: float | np.ndarray) -> InverseInertia:
    """From a moment of inertia, or from a 3 × 3 tensor (kg·m²)."""
    if np.ndim(inertia) == 0:
        return InverseInertia2(1 / float(inertia))
    moments, axes = np.linalg.eigh(inertia)
    inverse_moment = float(1 / moments[1])
    excesses = 1 / moments[::2] - inverse_moment
    excesses[np.abs(excesses) < 1e-12 * inverse_moment] = 0.0  # equal moments, but for rounding
    excess1, excess3 = excesses.tolist()
    axis1, _, axis3 = (Vec3(*axis) for axis in axes.T.tolist())
    return InverseInertia3(inverse_moment, excess1, excess3, axis1, axis3)


class Kinds(NamedTuple):
    """The classes that one number of dimensions uses."""

    vector: Any
    spin: Any
    rotation: Any
    inverse_inertia: Any


KINDS = {
    2: Kinds(Vec2, Vec1, Rot2, InverseInertia2),
    3: Kinds(Vec3, Vec3, Quaternion, InverseInertia3),
}


def checked_vector(name: str, value: Any, dimensions: int, unit: str = "") -> AnyVector:
    """A Vec2 or a Vec3. None is the zero vector."""
    parts = [0.0] * dimensions if value is None else checks.vector(name, value, dimensions, unit)
    return KINDS[dimensions].vector(*parts)


def checked_spin(name: str, value: Any, dimensions: int, unit: str = "") -> Spin:
    """One number in 2D, and a vector in 3D. None is zero."""
    if dimensions == 3:
        return checked_vector(name, value, 3, unit)
    return Vec1(0.0 if value is None else checks.finite(name, value, unit))


def checked_rotation(value: Any, dimensions: int) -> Rotation:
    """From an angle in 2D. In 3D, from an axis times an angle, or a quaternion (w, x, y, z)."""
    if isinstance(value, KINDS[dimensions].rotation) and abs(math.hypot(*value) - 1) < 1e-12:
        return type(value)(*map(float, value))
    if dimensions == 2:
        return Rot2(1.0, 0.0).turned(checked_spin("rotation", value, 2, "rad"))
    if np.shape(value) != (4,):
        return Quaternion(1.0, 0.0, 0.0, 0.0).turned(checked_spin("rotation", value, 3, "rad"))
    parts = checks.finite_array("rotation", value)
    size = checks.between("the length of the quaternion", math.hypot(*parts), 0.99, 1.01)
    return Quaternion(*(parts / size).tolist())


def matrices(rotations: ArrayLike) -> np.ndarray:
    """Rotation matrices (..., d, d), from rotations (..., 2) in the plane or (..., 4) in space."""
    parts = np.moveaxis(np.asarray(rotations, dtype=float), -1, 0)
    kinds = KINDS[2 if len(parts) == 2 else 3]
    axes = kinds.vector(*[0.0] * len(kinds.vector._fields)).axes()
    columns = [np.stack(kinds.rotation(*parts).rotate(_spread(a, parts[0])), axis=-1) for a in axes]
    return np.stack(columns, axis=-1)


def _spread(vector: AnyVector, like: np.ndarray) -> AnyVector:
    return type(vector)(*(np.full(like.shape, part) for part in vector))
