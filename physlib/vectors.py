"""Vectors in the plane and in space, the same in Python and in compiled kernels.

They are named tuples, not arrays: in a hot loop a tuple stays in the processor's registers,
where every small array would have to be allocated.
"""

from __future__ import annotations

import math
from typing import Annotated, Any, NamedTuple, TypeVar

from physlib.compiling import helper, usable_in_kernels


@usable_in_kernels
class Vec1(NamedTuple):
    """A spin or a torque in the plane. It can only be about z, and anticlockwise is positive."""

    z: float

    def __add__(self, other: Vec1) -> Vec1:  # type: ignore[override]
        return Vec1(self.z + other.z)

    def __sub__(self, other: Vec1) -> Vec1:
        return Vec1(self.z - other.z)

    def __mul__(self, factor: float) -> Vec1:  # type: ignore[override]
        return Vec1(self.z * factor)

    def __neg__(self) -> Vec1:
        return Vec1(-self.z)

    def dot(self, other: Vec1) -> float:
        return self.z * other.z

    def cross(self, arm: Vec2) -> Vec2:
        """ω × r: the velocity that this spin gives to the end of an arm."""
        return Vec2(-self.z * arm.y, self.z * arm.x)

    def axes(self) -> tuple[Vec1]:
        return (Vec1(1.0),)


@usable_in_kernels
class Vec2(NamedTuple):
    """An arrow in the plane. Add and subtract vectors; multiply and divide them by numbers."""

    x: float
    y: float

    def __add__(self, other: Vec2) -> Vec2:  # type: ignore[override]
        return Vec2(self.x + other.x, self.y + other.y)

    def __sub__(self, other: Vec2) -> Vec2:
        return Vec2(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    def dot(self, other: Vec2) -> float:
        """|a| |b| cos(angle between them): how far the two point the same way."""
        return self.x * other.x + self.y * other.y

    def cross(self, other: Vec2) -> float:
        """|a| |b| sin(angle from a to b): positive when b is to the left of a."""
        return self.x * other.y - self.y * other.x

    # With the rest, which Vec3 has too, one source serves for 2D and 3D.

    def moment(self, other: Vec2) -> Vec1:
        """The cross product as a torque: that of the force ``other`` on this arm."""
        return Vec1(self.x * other.y - self.y * other.x)

    def normal_with(self, other: Vec2) -> Vec2:
        """A normal of the face that this and ``other`` span. In the plane, this alone spans it."""
        return Vec2(-self.y, self.x)

    def axes(self) -> tuple[Vec2, Vec2]:
        return Vec2(1.0, 0.0), Vec2(0.0, 1.0)

    def up(self) -> Vec2:
        """The last of the axes."""
        return Vec2(0.0, 1.0)

    def largest(self) -> float:
        """The largest component."""
        return max(self.x, self.y)

    def lowest_with(self, other: Vec2) -> Vec2:
        """The low corner of the box round two points."""
        return Vec2(min(self.x, other.x), min(self.y, other.y))

    def highest_with(self, other: Vec2) -> Vec2:
        return Vec2(max(self.x, other.x), max(self.y, other.y))

    def filled_with(self, number: float) -> Vec2:
        """A vector of this kind, with one number for every component."""
        return Vec2(number, number)


@usable_in_kernels
class Vec3(NamedTuple):
    """An arrow in space, with the same operations as ``Vec2``."""

    x: float
    y: float
    z: float

    def __add__(self, other: Vec3) -> Vec3:  # type: ignore[override]
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec3) -> Vec3:
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return Vec3(self.x * factor, self.y * factor, self.z * factor)

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec3:
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> Vec3:
        return Vec3(-self.x, -self.y, -self.z)

    def dot(self, other: Vec3) -> float:
        """|a| |b| cos(angle between them)."""
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec3) -> Vec3:
        """Normal to both by the right-hand rule, and |a| |b| sin(angle between them) long."""
        return Vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def moment(self, other: Vec3) -> Vec3:
        return self.cross(other)

    def normal_with(self, other: Vec3) -> Vec3:
        """A normal of the face that this and ``other`` span: their cross product."""
        return self.cross(other)

    def axes(self) -> tuple[Vec3, Vec3, Vec3]:
        return Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)

    def up(self) -> Vec3:
        return Vec3(0.0, 0.0, 1.0)

    def largest(self) -> float:
        return max(self.x, max(self.y, self.z))

    def lowest_with(self, other: Vec3) -> Vec3:
        return Vec3(min(self.x, other.x), min(self.y, other.y), min(self.z, other.z))

    def highest_with(self, other: Vec3) -> Vec3:
        return Vec3(max(self.x, other.x), max(self.y, other.y), max(self.z, other.z))

    def filled_with(self, number: float) -> Vec3:
        return Vec3(number, number, number)


Vector = TypeVar("Vector", Vec2, Vec3)  # either, and the same throughout one signature

# Each names its class in the plane, and then in space.
AnyVector = Annotated[Any, Vec2, Vec3]
Spin = Annotated[Any, Vec1, Vec3]  # an angular velocity, a torque, or anything else about an axis


@helper
def length(vector: AnyVector | Spin) -> float:
    """√(v · v), by Pythagoras."""
    return abs(vector[0]) if len(vector) == 1 else math.sqrt(vector.dot(vector))


@helper
def direction(vector: Vector) -> Vector:
    """The vector scaled to length 1. The zero vector points nowhere, and stays zero."""
    size = length(vector)
    return vector / size if size > 0 else vector * 0.0


@helper
def heading(vector: Vec2) -> float:
    """The angle anticlockwise from +x, in radians from −π to π: atan2(y, x)."""
    return math.atan2(vector.y, vector.x)


@helper
def from_heading(angle: float) -> Vec2:
    """The vector of length 1 at ``angle`` radians anticlockwise from +x."""
    return Vec2(math.cos(angle), math.sin(angle))


@helper
def perpendicular(vector: Vec2) -> Vec2:
    """The vector turned a quarter turn anticlockwise, to its left."""
    return Vec2(-vector.y, vector.x)
