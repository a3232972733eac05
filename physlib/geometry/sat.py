"""The separating axis test, SAT. Convex shapes are apart if their projections on some axis are.

A shape's *projection* on an axis n is the range of x · n over its points, like a shadow. The *gap*
between two projections is negative where they overlap. Only a few axes need trying: each face's
normal and, in 3D, the cross product of an edge of each shape. If none separates them, the axis
with the widest gap gives the *minimum translation vector*, the shortest move that parts them.

Each query works in the frame of the first shape, with the second as ``seen_from`` it.

Source: Dirk Gregorius, "The Separating Axis Test between Convex Polyhedra" (GDC 2013).
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.geometry.proxies import Core, Proxy, ShapeTables, local_support, support
from physlib.vectors import AnyVector, length

MIN_SINE_SQUARED = 1e-16  # of the angle between two edges. With less, they count as parallel.


class FaceQuery(NamedTuple):
    """The face with the widest gap (m) now, and the face with the widest *swept gap*.

    A face's swept gap is the least that its gap becomes during a straight move. If it is
    positive, that face separates the shapes all the way. A round shape has no faces, so ``face``
    and ``swept_face`` are then −1, and both gaps are −∞.
    """

    gap: float
    face: int
    swept_gap: float
    swept_face: int


class EdgeQuery(NamedTuple):
    """The widest gap (m) across an edge of each core, its axis, and where the edges cross."""

    gap: float
    axis: AnyVector  # out of the first shape
    point: AnyVector  # on the first shape's edge


@helper
def gap_along(tables: ShapeTables, a: Proxy, b: Proxy, axis: AnyVector) -> float:
    """The gap (m) between two shapes' projections on one unit vector, which is in the world."""
    between_cores = axis.dot(support(tables, b, -axis) - support(tables, a, axis))
    return between_cores - a.shape.radius - b.shape.radius


@helper
def query_faces(
    tables: ShapeTables, core: Core, other: Proxy, translation: AnyVector, enough: float
) -> FaceQuery:
    """Try each face's normal against a shape that is about to move by ``translation`` (m).

    It stops at the first swept gap over ``enough`` (m), which proves that they will stay apart.
    """
    widest = widest_swept = -math.inf
    face = swept_face = -1
    to_other = other.rotation.inverse()
    for i in range(core.first_face, core.last_face):
        # This core's projection ends at the face. The other's begins at a support point.
        normal = tables.faces[i].normal
        axis = to_other.rotate(normal)
        lowest = local_support(tables, other.shape, -axis).dot(axis) + normal.dot(other.position)
        gap = lowest - tables.faces[i].offset - core.radius - other.shape.radius
        if gap > widest:
            widest = gap
            face = i
        swept_gap = gap + min(normal.dot(translation), 0.0)
        if swept_gap > widest_swept:
            widest_swept = swept_gap
            swept_face = i
            if swept_gap > enough:
                break
    return FaceQuery(widest, face, widest_swept, swept_face)


@helper
def arcs_cross(
    a: AnyVector,
    b: AnyVector,
    b_cross_a: AnyVector,
    c: AnyVector,
    d: AnyVector,
    d_cross_c: AnyVector,
) -> bool:
    """On the unit sphere, does the arc from a to b cross the arc from c to d?

    Each arc's ends must lie on opposite sides of the other's plane. The two planes meet the
    sphere at two opposite points, and the last test asks that both arcs hold the same one.
    """
    side_of_c = c.dot(b_cross_a)
    side_of_d = d.dot(b_cross_a)
    side_of_a = a.dot(d_cross_c)
    side_of_b = b.dot(d_cross_c)
    return (side_of_c * side_of_d < 0) & (side_of_a * side_of_b < 0) & (side_of_c * side_of_b > 0)


@helper
def query_edges(tables: ShapeTables, core: Core, other: Proxy) -> EdgeQuery:
    """Try the cross product of each edge with each of the other's. With no edges, the gap is −∞.

    An edge is a shape's farthest part along just those directions that lie between the normals
    of its two faces. They form an arc on the sphere of directions, the *Gauss map*. Two edges
    can touch only if one is farthest along an axis and the other against it: that is, if one's
    arc crosses the other's, reversed. Both projections then end at those edges.
    """
    widest = -math.inf
    best_axis = best_point = other.position  # any vector will do, until an axis is found
    for j in range(other.shape.first_edge, other.shape.last_edge):
        theirs = tables.edges[j]
        # Reversing the arc negates both of its ends, which leaves their cross product as it is.
        left = -other.rotation.rotate(theirs.left)
        right = -other.rotation.rotate(theirs.right)
        arc = other.rotation.rotate(theirs.arc)
        start = other.position + other.rotation.rotate(theirs.start)
        along = other.rotation.rotate(theirs.along)
        for i in range(core.first_edge, core.last_edge):
            own = tables.edges[i]
            if not arcs_cross(own.left, own.right, own.arc, left, right, arc):
                continue
            cross = own.along.normal_with(along)
            if cross.dot(cross) < MIN_SINE_SQUARED * along.dot(along) * own.along.dot(own.along):
                continue  # parallel edges give no axis that the faces have not given
            # Scale the axis to a length of 1, with the sign that points it out of the first shape.
            outwards = own.left + own.right
            axis = cross * math.copysign(1 / length(cross), cross.dot(outwards))
            gap = axis.dot(start - own.start)
            if gap > widest:
                widest = gap
                best_axis = axis
                # Seen along the axis, the other edge crosses ours this far from its start.
                # To find it, cross own.start + own.along f = start + along g with ``along``.
                fraction = (start - own.start).normal_with(along).dot(cross) / cross.dot(cross)
                best_point = own.start + own.along * min(max(fraction, 0.0), 1.0)
    return EdgeQuery(widest, best_axis, best_point)
