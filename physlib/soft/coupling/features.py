"""Where a simplex of a soft body is nearest to a convex part of a rigid one.

Nodes alone would let a small ball, or a box's corner, slip between them. So there are four pairs:

    a node and the whole part         a segment and a vertex
    a triangle and a vertex           a segment and an edge, in 3D

Two convex things are always nearest at one of these. A pair counts only where its nearest point is
inside the simplex and inside the feature, since their ends belong to other pairs.
All points here are in the body's axes.

Source: Ericson, "Real-Time Collision Detection" (2005), section 5.1.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.geometry.proxies import ShapeTables
from physlib.geometry.surfaces import FAR, nearest_surface
from physlib.soft.coupling.state import VERTEX, WHOLE, Contact
from physlib.vectors import AnyVector, Vec3, direction, length

TILT = 0.05  # radians by which a normal may lean past a face, so that flat on flat has all corners
CROSSED = 0.5  # a normal that turns in a substep until its cosine is under minus this has flipped
PARALLEL = 1e-10  # sin² of the angle under which two lines have no one nearest point

Corners = tuple[AnyVector, AnyVector, AnyVector]  # of a simplex


class Nearest(NamedTuple):
    """A point of a simplex, with its distance (m) from a part, which is negative inside."""

    weights: Vec3  # its barycentric coordinates
    normal: AnyVector
    distance: float  # FAR if the pair does not count


@helper
def mixed(corners: Corners, weights: Vec3) -> AnyVector:
    """The point with these barycentric coordinates."""
    return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z


@helper
def edge_count(tables: ShapeTables, shape: int) -> int:
    """A capsule's core is one edge. In the plane, edges meet only at their ends, and none count."""
    core = tables.shapes[shape]
    if len(tables.vertices[core.first_vertex].point) == 2:
        return 0
    return 1 if core.last_vertex - core.first_vertex == 2 else core.last_edge - core.first_edge


@helper
def edge_of(tables: ShapeTables, shape: int, number: int) -> tuple[AnyVector, AnyVector]:
    """An edge's start, and the vector from there to its end."""
    core = tables.shapes[shape]
    if core.first_edge == core.last_edge:
        start = tables.vertices[core.first_vertex].point
        return start, tables.vertices[core.first_vertex + 1].point - start
    edge = tables.edges[core.first_edge + number]
    return edge.start, edge.along


@helper
def best_mix(u: AnyVector, v: AnyVector, target: AnyVector) -> tuple[float, float]:
    """The s and t for which s u + t v is nearest to a target, or −1 if u and v are parallel."""
    uu = u.dot(u)
    uv = u.dot(v)
    vv = v.dot(v)
    determinant = uu * vv - uv * uv
    if determinant <= PARALLEL * uu * vv:
        return -1.0, -1.0
    s = (vv * u.dot(target) - uv * v.dot(target)) / determinant
    t = (uu * v.dot(target) - uv * u.dot(target)) / determinant
    return s, t


@helper
def nearest_points(
    tables: ShapeTables, contact: Contact, corners: Corners
) -> tuple[bool, Vec3, AnyVector]:
    """Whether the pair counts, the weights of the simplex's point, and the feature's point."""
    a, b, c = corners
    if contact.kind == VERTEX:
        vertex = tables.vertices[tables.shapes[contact.shape].first_vertex + contact.feature].point
        if contact.size == 2:
            s = (vertex - a).dot(b - a) / (b - a).dot(b - a)
            return 0 < s < 1, Vec3(1 - s, s, 0.0), vertex
        s, t = best_mix(b - a, c - a, vertex - a)
        return s >= 0 and t >= 0 and s + t <= 1, Vec3(1 - s - t, s, t), vertex
    start, along = edge_of(tables, contact.shape, contact.feature)
    s, t = best_mix(b - a, -along, start - a)
    return 0 < s < 1 and 0 <= t <= 1, Vec3(1 - s, s, 0.0), start + along * t


@helper
def points_out(tables: ShapeTables, shape: int, point: AnyVector, normal: AnyVector) -> bool:
    """Does a normal at a point of the core have the whole core behind it?"""
    core = tables.shapes[shape]
    for i in range(core.first_vertex, core.last_vertex):
        offset = tables.vertices[i].point - point
        height = offset.dot(normal)
        if height > 0 and height * height > TILT * TILT * offset.dot(offset):
            return False
    return True


@helper
def overlap_along(tables: ShapeTables, shape: int, corners: Corners, axis: AnyVector) -> float:
    """How far (m) a simplex must move to clear the core, along an axis or against it."""
    size = length(axis)
    if size == 0:
        return FAR
    core = tables.shapes[shape]
    low = math.inf
    high = -math.inf
    for i in range(core.first_vertex, core.last_vertex):
        projection = tables.vertices[i].point.dot(axis)
        low = min(low, projection)
        high = max(high, projection)
    a, b, c = corners[0].dot(axis), corners[1].dot(axis), corners[2].dot(axis)
    return min(high - min(a, b, c), max(a, b, c) - low) / size


@helper
def overlaps_by(tables: ShapeTables, shape: int, corners: Corners, depth: float) -> bool:
    """Is a simplex at least this deep (m) in the core? This is the separating axis test."""
    core = tables.shapes[shape]
    a, b, c = corners
    for face in range(core.first_face, core.last_face):
        if overlap_along(tables, shape, corners, tables.faces[face].normal) < depth:
            return False
    for edge in range(core.first_edge, core.last_edge):
        for side in b - a, c - b, a - c:
            axis = side.normal_with(tables.edges[edge].along)
            if overlap_along(tables, shape, corners, axis) < depth:
                return False
    own_normal = (b - a).normal_with(c - a)
    has_faces = core.first_face < core.last_face
    return has_faces and overlap_along(tables, shape, corners, own_normal) >= depth


@helper
def nearest_anywhere(tables: ShapeTables, contact: Contact, corners: Corners) -> Nearest:
    """Where a contact's pair is nearest, as if its segments and triangles went on for ever."""
    if contact.kind == WHOLE:
        surface = nearest_surface(tables, contact.shape, corners[0])
        return Nearest(Vec3(1.0, 0.0, 0.0), surface.normal, surface.distance)
    _, weights, on_core = nearest_points(tables, contact, corners)
    offset = mixed(corners, weights) - on_core
    return Nearest(weights, direction(offset), length(offset) - tables.shapes[contact.shape].radius)


@helper
def from_old_side(
    tables: ShapeTables, shape: int, point: AnyVector, found: Nearest, old_normal: AnyVector
) -> Nearest:
    """A node that pressed on one side of a thin part, and was forced through, goes back."""
    core = tables.shapes[shape]
    if core.is_facet and found.distance < 0:  # a terrain has only one side
        old_normal = tables.faces[core.first_face].normal
    if found.normal.dot(old_normal) >= -CROSSED:
        return found
    height = math.inf
    for i in range(core.first_vertex, core.last_vertex):
        height = min(height, (point - tables.vertices[i].point).dot(old_normal))
    return Nearest(found.weights, old_normal, height - core.radius)


@helper
def nearest(
    tables: ShapeTables, contact: Contact, corners: Corners, old_normal: AnyVector, within: float
) -> Nearest:
    """Where a contact's pair is nearest. It need not be found if it is not ``within`` (m).

    ``old_normal`` is that of the last substep, or zero if it tells nothing of which side is which.
    """
    shape = contact.shape
    if contact.kind == WHOLE:
        found = nearest_anywhere(tables, contact, corners)
        return from_old_side(tables, shape, corners[0], found, old_normal)
    counts, weights, on_core = nearest_points(tables, contact, corners)
    offset = mixed(corners, weights) - on_core
    distance = length(offset)
    radius = tables.shapes[shape].radius
    if not counts or distance == 0:
        return Nearest(weights, offset * 0.0, FAR)
    normal = offset / distance
    has_crossed = normal.dot(old_normal) < -CROSSED
    if has_crossed and points_out(tables, shape, on_core, -normal):
        return Nearest(weights, -normal, -distance - radius)
    if distance - radius < within and points_out(tables, shape, on_core, normal):
        return Nearest(weights, normal, distance - radius)
    # It may have poked through unseen. It has, if there is no much shorter way out.
    may_poke = points_out(tables, shape, on_core, -normal)
    if may_poke and overlaps_by(tables, shape, corners, distance / 2):
        return Nearest(weights, -normal, -distance - radius)
    return Nearest(weights, normal, FAR)
