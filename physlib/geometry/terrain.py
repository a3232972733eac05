"""Ground of any form: a surface of flat *facets*, which are segments in 2D and triangles in 3D."""

from functools import cached_property
from typing import Any

import numpy as np

from physlib import checks
from physlib.checks import ArrayLike
from physlib.geometry.shapes import LARGEST, SMALLEST, Shape

MAX_FACETS = 200_000


class Terrain(Shape):
    """Static ground through some ``points`` (m). It has no mass.

    In 2D they are a line, (n, 2), which is solid on your right as you walk along it: so ground
    goes from left to right. It may overhang, and it is closed if its last point is its first.
    In 3D they are a grid, (rows, columns, 3), which is solid below. Each cell is two triangles.

    Each row of ``facets`` holds indices into ``vertices``, and ``normals`` point out of the solid:
    to the left of v₀ → v₁ in 2D, and along (v₁ − v₀) × (v₂ − v₀) in 3D.
    """

    points: np.ndarray
    facets: np.ndarray
    normals: np.ndarray

    def __init__(self, points: ArrayLike) -> None:
        self.points = points = _checked_points(points)
        make = _line if points.ndim == 2 else _grid
        self.vertices, self.facets, self.normals = make(points)
        self.volume = 0.0
        self.centroid = np.zeros(self.dimensions)
        self._set_inertia(np.zeros((self.dimensions, self.dimensions)))

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal shapes."""
        return self.vertices.tobytes(), self.dimensions, self.facets.tobytes()


def _checked_points(value: ArrayLike) -> np.ndarray:
    points = checks.finite_array("points", value, "m")
    is_line = points.ndim == 2 and points.shape[1] == 2
    is_grid = points.ndim == 3 and points.shape[2] == 3
    if not (is_line or is_grid):
        raise ValueError(
            f"the shape of points is {points.shape}, but it must be (n, 2) in 2D or "
            "(rows, columns, 3) in 3D. Heights alone are not enough: in 2D give "
            "np.column_stack([x, height]), and in 3D np.dstack([x, y, height]), "
            "with x and y from np.meshgrid"
        )
    cells = np.array(points.shape[:-1]) - 1
    if cells.min() < 1:
        least = "at least 2 points" if is_line else "at least 2 rows and 2 columns"
        raise ValueError(f"the shape of points is {points.shape}, but a terrain needs {least}")
    checks.count("the number of the terrain's facets", int(cells.prod()) * len(cells), MAX_FACETS)
    width = np.ptp(points.reshape(-1, points.shape[-1]), axis=0).max()
    checks.between("the terrain's width", width, SMALLEST, LARGEST, "m")
    return points


def _line(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vertices, facets and normals in 2D."""
    tiny = 1e-9 * np.ptp(points, axis=0).max()  # m: points so near differ only by rounding
    closed = len(points) > 2 and np.linalg.norm(points[-1] - points[0]) <= tiny
    vertices = points[:-1] if closed else points
    starts = np.arange(len(points) - 1)
    facets = np.column_stack([starts, (starts + 1) % len(vertices)])
    along = vertices[facets[:, 1]] - vertices[facets[:, 0]]
    lengths = np.linalg.norm(along, axis=1)
    if lengths.min() <= tiny:
        i = np.argmax(lengths <= tiny)
        raise ValueError(f"points[{i + 1}] repeats points[{i}]: leave one of them out")
    normals = along[:, ::-1] * (-1, 1) / lengths[:, None]
    folds = (normals[:-1] * normals[1:]).sum(axis=1) < 1e-12 - 1
    if folds.any():
        raise ValueError(f"the line turns straight back on itself at points[{folds.argmax() + 1}]")
    return vertices, facets, normals


def _grid(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vertices, facets and normals in 3D. Facets 2i and 2i + 1 make cell i."""
    vertices = points.reshape(-1, 3)
    index = np.arange(len(vertices)).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]  # round each cell
    facets = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    sides = vertices[facets[:, 1:]] - vertices[facets[:, :1]]
    normals = np.cross(sides[:, 0], sides[:, 1])
    areas = np.linalg.norm(normals, axis=1)  # twice each triangle's
    slivers = areas <= 1e-9 * (sides**2).sum(axis=(1, 2))
    _refuse_cells(slivers.reshape(*a.shape, 2).any(axis=-1), "has corners that repeat or line up")
    upward = normals[:, 2].sum() / areas.sum()
    if abs(upward) < 1e-6:
        raise ValueError("the grid of points has no upper side. In 3D, the height is z")
    if upward < 0:  # its rows and columns run the other way, so go round each triangle backwards
        facets = facets[:, [0, 2, 1]]
        normals = -normals
    normals /= areas[:, None]
    cosines = (normals[0::2] * normals[1::2]).sum(axis=1)
    _refuse_cells(cosines.reshape(a.shape) < 1e-12 - 1, "is folded over itself")
    return vertices, np.ascontiguousarray(facets), normals


def _refuse_cells(faulty: np.ndarray, fault: str) -> None:
    if faulty.any():
        row, column = np.argwhere(faulty)[0]
        raise ValueError(
            f"the cell from points[{row}, {column}] to points[{row + 1}, {column + 1}] {fault}"
        )
