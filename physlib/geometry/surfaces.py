"""The signed distance from a point to a convex shape, and the normal that points out of it.

Particles, fluids and the nodes of soft bodies all meet shapes through ``nearest_surface``. Points
are in the frame of the ``tables``, which are laid out as in ``proxies.py``. A plane is one face
with no corners.

This file is also translated for the GPU, and so keeps to a very plain Python.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from physlib.compiling import helper
from physlib.vectors import AnyVector, Vector

FAR = 1e30  # stands for infinity, which a GPU does not have


class FaceTables(Protocol):
    """The tables that ``ShapeTables`` and ``Obstacles`` both have."""

    @property
    def shapes(self) -> np.ndarray: ...
    @property
    def faces(self) -> np.ndarray: ...
    @property
    def corners(self) -> np.ndarray: ...


class Surface(NamedTuple):
    """The outward unit normal, and the distance (m), which is negative inside."""

    normal: AnyVector
    distance: float


@helper
def from_segment(point: Vector, start: Vector, end: Vector) -> Vector:
    """To a point, from the nearest point of a line segment."""
    along = end - start
    offset = point - start
    projection = offset.dot(along)
    if projection <= 0.0:
        return offset
    return offset - along * min(projection / along.dot(along), 1.0)


@helper
def from_outline(tables: FaceTables, first: int, last: int, point: Vector, best: Vector) -> Vector:
    """To a point, from the nearest edge between these corners, or ``best`` if that is shorter."""
    start = tables.corners[last - 1].point
    for corner in range(first, last):
        end = tables.corners[corner].point
        offset = from_segment(point, start, end)
        if offset.dot(offset) < best.dot(best):
            best = offset
        start = end
    return best


@helper
def is_over(tables: FaceTables, face: int, point: Vector) -> bool:
    """Does a point lie straight above a face, and not beyond one of its edges?"""
    over = True
    for i in range(tables.faces[face].first_corner, tables.faces[face].last_corner):
        corner = tables.corners[i]
        if (point - corner.point).dot(corner.side_normal) > 0.0:
            over = False
    return over


@helper
def nearest_surface(tables: FaceTables, number: int, point: Vector) -> Surface:
    """The nearest surface of the shape of this number.

    From inside, or from straight above a face, it is the face whose plane the point is highest
    above. From anywhere else, the nearest point is on an edge. A ball's core is a single point.
    """
    shape = tables.shapes[number]
    normal = point.up()  # it is kept only for a point that lies on a round shape's core
    height = -FAR
    highest = shape.first_face
    for face in range(shape.first_face, shape.last_face):
        above = tables.faces[face].normal.dot(point) - tables.faces[face].offset
        if above > height:
            normal = tables.faces[face].normal
            height = above
            highest = face
    has_faces = shape.first_face < shape.last_face
    if has_faces and (height <= 0.0 or is_over(tables, highest, point)):
        return Surface(normal, height - shape.radius)

    offset = point - tables.corners[shape.first_corner].point
    if not has_faces and shape.first_corner + 1 < shape.last_corner:  # a capsule
        offset = from_outline(tables, shape.first_corner, shape.last_corner, point, offset)
    for face in range(shape.first_face, shape.last_face):
        plane = tables.faces[face]
        if plane.normal.dot(point) > plane.offset:  # an edge that is hidden cannot be the nearest
            offset = from_outline(tables, plane.first_corner, plane.last_corner, point, offset)
    distance = math.sqrt(offset.dot(offset))
    if distance > 0.0:
        normal = offset * (1.0 / distance)
    return Surface(normal, distance - shape.radius)


@helper
def surface_of_part(obstacles: FaceTables, number: int, point: Vector) -> Surface:
    """As ``nearest_surface``, for a row of ``Obstacles``, which may be a prism of a terrain.

    A prism's sides lie against its neighbours, so a point inside it must leave by its top.
    """
    surface = nearest_surface(obstacles, number, point)
    if surface.distance <= 0.0 and obstacles.shapes[number].is_ground == 1:
        top = obstacles.faces[obstacles.shapes[number].first_face]
        return Surface(top.normal, top.normal.dot(point) - top.offset)
    return surface


@helper
def gap_to_box(low: Vector, high: Vector, point: Vector) -> float:
    """Nothing in an AABB is nearer to a point than this (m). It is negative inside the box."""
    return max((low - point).largest(), (point - high).largest())


@helper
def next_near(obstacles: FaceTables, first: int, last: int, point: Vector, distance: float) -> int:
    """The first of these rows of ``Obstacles`` whose AABB is near a point, or else ``last``."""
    number = first
    for _ in range(first, last):
        part = obstacles.shapes[number]
        if gap_to_box(part.group_low, part.group_high, point) > distance:
            number = part.group_end
        elif gap_to_box(part.low, part.high, point) > distance:
            number += 1
        else:
            break
        if number == last:
            break
    return number
