"""Ghost collisions at the seams of a surface that is made of many convex parts.

The narrow phase sees one part at a time. So it may find that a shape is about to hit a part's edge,
although that edge is buried in the surface. The edge's normal leans backwards, and the shape would
trip over it. The cure is to take the normal of the part's face instead.

A terrain knows each facet's neighbours, and so knows which normals are real. Separate bodies that
are laid side by side do not. But a shape that is sliding along a surface will be turned by it. So
if the shape is clear of a face now, and is heading almost along it, that face is what it will meet.

In each function, A is the part and B is the other shape.

Source: Catto, "Ghost Collisions" (2020).
"""

import math

from physlib.compiling import helper
from physlib.geometry.clipping import NO_FACE
from physlib.geometry.manifold import face_manifold
from physlib.geometry.manifold_points import ManifoldBuffers, one_point
from physlib.geometry.proxies import Proxy, ShapeTables, support
from physlib.vectors import AnyVector, length

SKIMMING_SINE = 0.25  # a move within about 15° of a face is almost along it
LEVEL_SINE = 1e-6  # an edge that rises by less than this along a normal is level
# A neighbour may rise by this much against a shape with faces. A face that lies along a ridge is
# never quite parallel to it, and its normal is still the best.
RESTING_SINE = 0.03


@helper
def face_gap(tables: ShapeTables, a: Proxy, face: int, b: Proxy) -> float:
    """From the plane of one of A's faces to the nearest point of B (m)."""
    normal = a.rotation.rotate(tables.faces[face].normal)
    height = normal.dot(support(tables, b, -normal) - a.position)
    return height - tables.faces[face].offset - b.shape.radius


@helper
def is_real_normal(tables: ShapeTables, a: Proxy, b: Proxy, normal: AnyVector) -> bool:
    """Is a facet's normal also one of the whole terrain's?

    It belongs to the facet's corner, or edge, that is highest along it. It is real unless some
    neighbour of that corner, or of that edge, is higher still.
    """
    facet = a.shape
    up = a.rotation.inverse().rotate(normal)
    corners = tables.vertices[facet.first_vertex : facet.last_vertex - 1]
    top = corners[0].point
    for corner in corners:
        if corner.point.dot(up) > top.dot(up):
            top = corner.point
    highest = 0  # a bit for each corner that is as high as that
    for k in range(len(corners)):
        offset = corners[k].point - top
        highest |= (offset.dot(up) >= -LEVEL_SINE * length(offset)) << k
    allowed = RESTING_SINE if b.shape.radius == 0 else LEVEL_SINE
    for neighbour in tables.neighbours[facet.first_neighbour : facet.last_neighbour]:
        offset = neighbour.point - top
        if neighbour.corners & highest == highest and offset.dot(up) > allowed * length(offset):
            return False
    return True


@helper
def skimmed_face(tables: ShapeTables, a: Proxy, b: Proxy, move: AnyVector, slop: float) -> int:
    """A face that B is clear of, and is moving almost along, or ``NO_FACE``."""
    best = NO_FACE
    widest = -slop
    for face in range(a.shape.first_face, a.shape.last_face):
        closing = -a.rotation.rotate(tables.faces[face].normal).dot(move)
        if 0 < closing < SKIMMING_SINE * length(move):
            gap = face_gap(tables, a, face, b)
            if gap > widest:
                best = face
                widest = gap
    return best


@helper
def plane_manifold(
    tables: ShapeTables,
    a: Proxy,
    b: Proxy,
    face: int,
    max_gap: float,
    must_hold: bool,
    buffers: ManifoldBuffers,
) -> tuple[AnyVector, int]:
    """The points where B is over one of A's faces.

    If it is not over the face yet, and the face ``must_hold`` it, there is one at its lowest point.
    """
    normal, count = face_manifold(tables, a, b, face, False, max_gap, buffers)
    if count == 0 and must_hold:
        gap = face_gap(tables, a, face, b)
        halfway = support(tables, b, -normal) - normal * (b.shape.radius + gap / 2)
        count = one_point(buffers, halfway, gap)
    return normal, count


@helper
def least_gap(buffers: ManifoldBuffers, count: int) -> float:
    least = math.inf
    for point in buffers.points[:count]:
        least = min(least, point.gap)
    return least
