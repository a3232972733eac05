"""One shape made of several convex parts, such as a cup, a hammer or a car's body."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from physlib import checks
from physlib.geometry.shapes import Placed, Shape
from physlib.rotations import matrices

MAX_PARTS = 1000


class Compound(Shape):
    """Shapes that are fixed to each other. Place each with ``shape.at(position, rotation)``.

    ``parts`` holds them, all convex, in the compound's own frame. They are equally dense, and
    each brings its whole mass, so a region where two overlap counts twice, as it does in Box2D.
    ``vertices`` are those of all the parts' cores, and ``radius`` is the largest of their radii.
    """

    parts: tuple[Placed, ...]

    def __init__(self, parts: Sequence[Shape | Placed]) -> None:
        self.parts = _checked_parts(parts)
        self.vertices = np.vstack([part.vertices for part in self.parts])
        self.radius = max(part.shape.radius for part in self.parts)
        volumes = np.array([part.shape.volume for part in self.parts])
        self.volume = float(volumes.sum())
        shares = volumes / self.volume  # of the mass
        self.centroid = shares @ np.array([part.centroid for part in self.parts])
        inertias = [_inertia_about(self.centroid, part) for part in self.parts]
        inertia = np.tensordot(shares, inertias, axes=1)
        self.inertia = float(inertia) if self.dimensions == 2 else inertia

    @property
    def vertex_radii(self) -> np.ndarray:
        """The radius by which each vertex is grown (m), which is that of its part."""
        return np.concatenate([part.shape.vertex_radii for part in self.parts])

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal shapes."""
        return tuple((part.shape.key, part.position, part.rotation) for part in self.parts)


def _inertia_about(point: np.ndarray, part: Placed) -> Any:
    """A part's inertia about a point, for each kilogram (m²), by the parallel axis theorem.

    With d from the point to the part's centroid, it is I + |d|² in 2D, and
    R I Rᵀ + |d|² 1 − d dᵀ in 3D, where R is the part's rotation.
    """
    d = part.centroid - point
    if len(d) == 2:
        return part.shape.inertia + d @ d
    rotation = matrices(part.rotation)
    return rotation @ part.shape.inertia @ rotation.T + (d @ d) * np.eye(3) - np.outer(d, d)


def parts_of(placed: Placed) -> list[Placed]:
    """The parts of a placed compound, in the world. Any other shape is its own only part."""
    if not isinstance(placed.shape, Compound):
        return [placed]
    _, position, rotation = placed
    return [
        Placed(shape, position + rotation.rotate(offset), rotation.composed_with(turn))
        for shape, offset, turn in placed.shape.parts
    ]


def _checked_parts(things: Any) -> tuple[Placed, ...]:
    """Convex parts, with any compound among them taken apart."""
    if isinstance(things, Shape | Placed):  # a placed shape is itself a tuple
        raise checks.refuse("parts", "one shape", "", "a list of shapes")
    things = checks.list_of("parts", things, Shape | Placed, "a shape, or shape.at(position)")
    checks.count("the number of parts", len(things), MAX_PARTS)
    parts: list[Placed] = []
    for number, thing in enumerate(things):
        placed = thing if isinstance(thing, Placed) else thing.at()
        shape = placed.shape
        if not getattr(shape, "volume", 0):
            raise ValueError(
                f"parts[{number}] has no volume, as with a terrain or a swept shape, "
                "so it cannot be part of a compound"
            )
        if parts and shape.dimensions != parts[0].shape.dimensions:
            raise ValueError(
                f"parts[{number}] is in {shape.dimensions}D, "
                f"but parts[0] is in {parts[0].shape.dimensions}D"
            )
        parts += parts_of(placed)
        checks.count("the number of parts", len(parts), MAX_PARTS)
    return tuple(parts)
