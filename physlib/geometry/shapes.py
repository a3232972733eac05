"""Convex shapes, and how their mass is spread.

Each is a *core*, the convex hull of some vertices, grown by a radius. A ball's core is one
point and a capsule's is two. A box or a polygon is all core.
"""

import math
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from physlib import checks
from physlib.attributes import Strict
from physlib.checks import ArrayLike, RotationLike, VectorLike
from physlib.rotations import Rotation, checked_rotation, checked_vector, matrices
from physlib.vectors import AnyVector

MAX_VERTICES = 2000
SMALLEST, LARGEST = 1e-6, 1e6  # m


class Face(NamedTuple):
    """An outward unit normal, and the corners' indices: anticlockwise, seen from outside."""

    normal: np.ndarray
    corners: list[int]


class Shape(Strict):
    """``volume`` is an area in 2D. ``inertia`` is about the ``centroid``, for each kilogram.

    A shape never changes, so bodies can share it.
    """

    vertices: np.ndarray
    radius: float = 0.0
    faces: tuple[Face, ...] = ()
    volume: float
    centroid: np.ndarray
    inertia: Any  # m²: a number in 2D, and a 3 × 3 tensor in 3D

    @property
    def dimensions(self) -> int:
        return self.vertices.shape[1]

    @property
    def vertex_radii(self) -> np.ndarray:
        """The radius by which each vertex is grown (m)."""
        return np.full(len(self.vertices), self.radius)

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal shapes."""
        return self.vertices.tobytes(), self.dimensions, self.radius

    def at(self, position: VectorLike = None, rotation: RotationLike = None) -> "Placed":
        """This shape, turned about its own origin and then moved.

        ``rotation`` is an angle in 2D. In 3D it is an axis times an angle, or a quaternion.
        """
        position = checked_vector("position", position, self.dimensions, "m")
        return Placed(self, position, checked_rotation(rotation, self.dimensions))

    def _set_inertia(self, moments: np.ndarray) -> None:
        """Set the inertia from C, the mean of x xᵀ about the centroid: I = trace(C) 1 − C in 3D."""
        total = np.trace(moments)
        self.inertia = float(total) if self.dimensions == 2 else total * np.eye(3) - moments


class Placed(NamedTuple):
    """A shape with a position and a rotation."""

    shape: Shape
    position: AnyVector
    rotation: Rotation

    @property
    def vertices(self) -> np.ndarray:
        """The core's vertices in the world."""
        return self.shape.vertices @ matrices(self.rotation).T + np.array(self.position)

    @property
    def centroid(self) -> np.ndarray:
        """The shape's centroid in the world."""
        return matrices(self.rotation) @ self.shape.centroid + np.array(self.position)

    @property
    def normals(self) -> np.ndarray:
        """The faces' outward normals in the world."""
        own = np.array([face.normal for face in self.shape.faces]).reshape(-1, len(self.position))
        return own @ matrices(self.rotation).T

    def support(self, direction: VectorLike) -> np.ndarray:
        """The support point: that point of the shape which lies farthest along a direction."""
        along = np.array(checks.vector("direction", direction, len(self.position)))
        along /= checks.positive("the length of direction", np.linalg.norm(along))
        points = self.vertices + np.outer(self.shape.vertex_radii, along)
        return points[np.argmax(points @ along)]


class BareShape(Shape):
    """Bare vertices and a radius: enough for GJK, but with no faces and no mass."""

    def __init__(
        self, vertices: np.ndarray, radius: float = 0.0, centroid: np.ndarray | None = None
    ) -> None:
        self.vertices = vertices
        self.radius = radius
        self.centroid = vertices.mean(axis=0) if centroid is None else centroid


def _size(name: str, value: Any) -> float:
    return checks.between(name, value, SMALLEST, LARGEST, "m")


class Capsule(Shape):
    """Every point within ``radius`` of the line from ``start`` to ``end``, in 2D or 3D."""

    def __init__(self, start: VectorLike, end: VectorLike, radius: float) -> None:
        first = checks.point("start", start, "m")
        ends = np.array([first, checks.vector("end", end, len(first), "m")])
        self.radius = _size("radius", radius)
        self.centroid = ends.mean(axis=0)
        line = ends[1] - ends[0]
        span = checks.between(
            "the distance from start to end", np.linalg.norm(line), 0, LARGEST, "m"
        )
        self.vertices = ends if span else ends[:1]
        self._set_mass_properties(line, span)

    def _set_mass_properties(self, line: np.ndarray, span: float) -> None:
        """It is a shaft, ``span`` (m) long, and the two halves of a ball."""
        r = self.radius
        d = self.dimensions
        if d == 2:
            shaft = 2 * r * span
            ball = math.pi * r**2
            bulge = 4 * r / (3 * math.pi)  # from the shaft's end to a half ball's centroid
        else:
            shaft = math.pi * r**2 * span
            ball = 4 / 3 * math.pi * r**3
            bulge = 3 * r / 8
        self.volume = shaft + ball
        # These are ∫ x² dV, for an x across the line and for the x along it.
        across = (shaft / (d + 1) + ball / (d + 2)) * r**2
        along = shaft * span**2 / 12 + ball * (r**2 / (d + 2) + span * bulge + span**2 / 4)
        lengthwise = np.outer(line, line) / (span**2 or 1)
        self._set_inertia((across * (np.eye(d) - lengthwise) + along * lengthwise) / self.volume)


class Circle(Capsule):
    """A solid disc in 2D, of this ``radius`` (m), centred on its origin."""

    def __init__(self, radius: float) -> None:
        super().__init__((0, 0), (0, 0), radius)


class Sphere(Capsule):
    """A solid ball in 3D, of this ``radius`` (m), centred on its origin."""

    def __init__(self, radius: float) -> None:
        super().__init__((0, 0, 0), (0, 0, 0), radius)


class Hull(Shape):
    """The convex hull: the smallest convex shape round some points, in 2D or 3D."""

    def __init__(self, points: ArrayLike) -> None:
        from scipy.spatial import ConvexHull  # slow to import

        points = checks.points("points", points, "m")
        _require_solid(points)
        middle = points.mean(axis=0)  # work near the shape, or a far one would lose its digits
        hull = ConvexHull(points - middle)
        checks.count("the number of the hull's vertices", len(hull.vertices), MAX_VERTICES)
        self.vertices = points[hull.vertices]
        self.faces = _faces(self.vertices - middle, hull)
        self._set_mass_properties(points[hull.simplices] - middle, middle)

    def _set_mass_properties(self, sides: np.ndarray, middle: np.ndarray) -> None:
        """Add up the triangles, or tetrahedra, from the middle to each piece of the surface."""
        size = self.dimensions
        volumes = np.abs(np.linalg.det(sides)) / math.factorial(size)
        sums = sides.sum(axis=1)
        self.volume = float(volumes.sum())
        offset = volumes @ sums / (size + 1) / self.volume
        squares = np.einsum("s,sij,sik->jk", volumes, sides, sides) + (sums.T * volumes) @ sums
        self.centroid = middle + offset
        about_middle = squares / ((size + 1) * (size + 2) * self.volume)
        self._set_inertia(about_middle - np.outer(offset, offset))


def _require_solid(points: np.ndarray) -> None:
    size = points.shape[1]
    widths = np.linalg.svd(points - points[:1], compute_uv=False)
    if len(points) <= size or widths[-1] <= max(1e-9 * widths[0], SMALLEST / 10):
        flat, lacking = ("collinear", "area") if size == 2 else ("coplanar", "volume")
        raise ValueError(f"the points are {flat}, so they enclose no {lacking}")
    _size("the shape's width", np.ptp(points, axis=0).max())


def _faces(vertices: np.ndarray, hull: Any) -> tuple[Face, ...]:
    """SciPy cuts a face into triangles, which all carry the face's own plane. Join them again."""
    count, size = vertices.shape
    if size == 2:  # its vertices are already anticlockwise
        sides = np.roll(vertices, -1, axis=0) - vertices
        normals = sides[:, ::-1] * (1, -1) / np.hypot(*sides.T)[:, None]
        return tuple(Face(normals[i], [i, (i + 1) % count]) for i in range(count))
    planes, which = np.unique(hull.equations, axis=0, return_inverse=True)
    faces = []
    for number, normal in enumerate(planes[:, :3]):
        corners = np.searchsorted(hull.vertices, np.unique(hull.simplices[which.ravel() == number]))
        spokes = vertices[corners] - vertices[corners].mean(axis=0)
        angles = np.arctan2(spokes @ np.cross(normal, spokes[0]), spokes @ spokes[0])
        faces.append(Face(normal, corners[np.argsort(angles)].tolist()))
    return tuple(faces)


class Polygon(Hull):
    """A convex outline in 2D. Its corners may go either way round."""

    def __init__(self, vertices: ArrayLike) -> None:
        corners = checks.points("vertices", vertices, "m")
        if corners.shape[1] != 2:
            raise checks.refuse("the shape of vertices", corners.shape, "", "(any number, 2)")
        super().__init__(corners)
        sides = np.diff(corners @ (1, 1j), append=corners[0] @ (1, 1j))
        kept = np.flatnonzero(sides)  # an outline may repeat its first corner at the end
        turns = np.angle(sides[kept] / np.roll(sides[kept], 1))
        if abs(np.abs(turns).sum() - 2 * math.pi) > 1e-6:
            corner = kept[np.argmin(turns * np.sign(turns.sum()))]
            raise ValueError(
                f"the outline is concave or crosses itself, at vertices[{corner}]. "
                "Use Hull for the convex shape round these points"
            )


class Box(Hull):
    """Centred on its origin, with these sides (m) along x, y and, in 3D, z."""

    size: np.ndarray

    def __init__(self, width: float, height: float, depth: float | None = None) -> None:
        sides = [_size("width", width), _size("height", height)]
        sides += [] if depth is None else [_size("depth", depth)]
        self.size = np.array(sides)
        unit = _unit_box(len(sides))
        self.vertices = unit.vertices * self.size
        self.faces = unit.faces
        self.volume = float(self.size.prod())
        self.centroid = 0 * self.size
        self._set_inertia(np.diag(self.size**2) / 12)


@cache
def _unit_box(dimensions: int) -> Hull:
    """Every box has the same faces, so they are found only once."""
    return Hull(np.array(list(np.ndindex(*[2] * dimensions))) - 0.5)


def faceted(shape: Shape, points: int = 48) -> Shape:
    """A shape with faces: itself, or one with about so many vertices on each round end."""
    if shape.faces:
        return shape
    turn = np.arange(points)
    if shape.dimensions == 2:
        directions = np.exp(2j * np.pi * turn / points).view(float).reshape(-1, 2)
    else:  # a spiral that covers the sphere evenly
        height = (2 * turn + 1) / points - 1
        around = turn * math.pi * (3 - math.sqrt(5))
        from_axis = np.sqrt(1 - height**2)
        directions = np.column_stack(
            [from_axis * np.cos(around), from_axis * np.sin(around), height]
        )
    return Hull((shape.vertices[:, None] + shape.radius * directions).reshape(-1, shape.dimensions))
