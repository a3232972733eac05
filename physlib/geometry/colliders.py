"""Fixed things to bounce off. Every simulation takes these, and plain shapes, as ``colliders``."""

from typing import Any, NamedTuple

import numpy as np

from physlib import checks, impacts
from physlib.attributes import Strict
from physlib.checks import VectorLike
from physlib.geometry import shapes
from physlib.geometry.posing import checked_placed


class HalfSpace(NamedTuple):
    """All the points x for which normal · x ≤ offset (m)."""

    normal: np.ndarray
    offset: float


Part = HalfSpace | shapes.Placed


class Collider(Strict):
    """``material`` says how things leave it: see ``impacts.Material``.

    ``dimensions`` is 2 or 3, or None if it suits both.
    """

    material: impacts.Material
    dimensions: int | None

    def __init__(
        self,
        dimensions: int | None,
        restitution: float = 0.5,
        friction: float = 0.0,
        damping: float = 0.0,
    ) -> None:
        self.dimensions = dimensions
        self.material = impacts.checked_material(restitution, friction, damping)

    def parts(self, dimensions: int) -> list[Part]:
        """The solids that it is made of: half spaces and placed shapes."""
        raise NotImplementedError


class Obstacle(Collider):
    """Any ``shape``, a compound or a terrain too, placed with ``shape.at(position, rotation)``."""

    placed: shapes.Placed

    def __init__(self, shape: shapes.Shape | shapes.Placed, **material: float) -> None:
        self.placed = checked_placed("shape", shape)
        super().__init__(self.placed.shape.dimensions, **material)

    def parts(self, dimensions: int) -> list[Part]:
        return [self.placed]


class Sphere(Obstacle):
    """A solid ball, or a disc in 2D."""

    center: np.ndarray
    radius: float

    def __init__(self, center: VectorLike, radius: float, **material: float) -> None:
        self.center = np.array(checks.point("center", center, "m"))
        self.radius = checks.positive("radius", radius, "m")
        ball = shapes.Circle if len(self.center) == 2 else shapes.Sphere
        super().__init__(ball(self.radius).at(self.center), **material)


def _corners(low: VectorLike, high: VectorLike) -> tuple[np.ndarray, np.ndarray]:
    lowest = np.array(checks.point("low", low, "m"))
    highest = np.array(checks.vector("high", high, len(lowest), "m"))
    if not (lowest < highest).all():
        raise checks.refuse("high", high, "m", f"above low, {low}, along every axis")
    return lowest, highest


class Box(Obstacle):
    """A solid box between the corners ``low`` and ``high``, square to the axes."""

    low: np.ndarray
    high: np.ndarray

    def __init__(self, low: VectorLike, high: VectorLike, **material: float) -> None:
        self.low, self.high = _corners(low, high)
        box = shapes.Box(*self.high - self.low)
        super().__init__(box.at((self.low + self.high) / 2), **material)


class Floor(Collider):
    """Level ground at a ``height`` (m), solid all the way down."""

    height: float

    def __init__(
        self,
        restitution: float = 0.5,
        friction: float = 0.0,
        damping: float = 0.0,
        *,
        height: float = 0.0,
    ) -> None:
        super().__init__(None, restitution, friction, damping)
        self.height = checks.finite("height", height, "m")

    def parts(self, dimensions: int) -> list[Part]:
        return [HalfSpace(np.eye(dimensions)[-1], self.height)]


class Plane(Collider):
    """A flat surface through ``point``, solid on the side away from ``normal``."""

    point: np.ndarray
    normal: np.ndarray

    def __init__(self, point: VectorLike, normal: VectorLike, **material: float) -> None:
        self.point = np.array(checks.point("point", point, "m"))
        super().__init__(len(self.point), **material)
        normal = np.array(checks.vector("normal", normal, len(self.point)))
        self.normal = normal / checks.positive("the length of normal", np.linalg.norm(normal))

    def parts(self, dimensions: int) -> list[Part]:
        return [HalfSpace(self.normal, self.point @ self.normal)]


class Walls(Collider):
    """A closed room between the corners ``low`` and ``high``, which keeps things in."""

    low: np.ndarray
    high: np.ndarray

    def __init__(self, low: VectorLike, high: VectorLike, **material: float) -> None:
        self.low, self.high = _corners(low, high)
        super().__init__(len(self.low), **material)

    def parts(self, dimensions: int) -> list[Part]:
        return [
            HalfSpace(inward, corner @ inward)
            for axis in np.eye(dimensions)
            for corner, inward in ((self.low, axis), (self.high, 0.0 - axis))
        ]


def checked_colliders(things: Any, dimensions: int, **material: float) -> list[Collider]:
    """Colliders, from a list of those and of plain shapes, which get this ``material``."""
    allowed = "a collider, such as particles.Floor() or geometry.Box(2, 1).at((0, 3))"
    if isinstance(things, shapes.Placed):  # which is itself a tuple
        raise checks.refuse("colliders", "one shape", "", "a list")
    kinds = Collider | shapes.Shape | shapes.Placed
    colliders = [
        thing if isinstance(thing, Collider) else Obstacle(thing, **material)
        for thing in checks.list_of("colliders", things, kinds, allowed)
    ]
    for number, collider in enumerate(colliders):
        if collider.dimensions not in (None, dimensions):
            raise ValueError(
                f"colliders[{number}] is in {collider.dimensions}D, but it is used in {dimensions}D"
            )
    return colliders
