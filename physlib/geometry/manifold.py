"""The narrow phase for one pair of shapes, A and B: their *contact manifold*.

That is a normal, from A to B, and a few points that span the area of contact, each with its gap.
Start reading at ``find_manifold``, at the end. There are two methods, and each backs up the other:

- If either shape is round, GJK finds the nearest points of the cores. They give the normal and
  one point. Only a capsule that lies flat needs more, and clipping finds those.
- If both have faces, SAT finds the axis with the widest gap. A face's normal makes that face the
  reference for clipping. An axis across two edges gives one point, where they cross.

A *speculative* contact is found before the shapes touch. Its normal must be chosen with care, or
it stops a shape that would only have grazed the other: a *ghost collision*. So both methods look
at the move that is about to be made. That lets a box slide over the seam between two tiles.

Functions that find a manifold write its points to ``buffers``, and return its normal and their
count. With a count of 0, the normal is the axis along which the two seem farthest apart.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.geometry.clipping import (
    NO_FACE,
    ReferenceFace,
    most_aligned_face,
    points_on_face,
    reference_face,
)
from physlib.geometry.gjk import MinkowskiDifference, cores_apart, gjk
from physlib.geometry.manifold_points import ManifoldBuffers, one_point
from physlib.geometry.proxies import Proxy, ShapeTables, seen_from
from physlib.geometry.sat import EdgeQuery, gap_along, query_edges, query_faces
from physlib.vectors import AnyVector, length

PARALLEL_COSINE = 0.9995  # directions that are within about 2° count as parallel
COSINE_TIE = 1e-5  # B's face must lie flatter than A's by this much, to be chosen
MIN_SINE = 1e-6  # of the angle between two cores. With less, their cross product gives no normal.
FACE_TIE = 0.02  # of the slop: B's face must have a wider gap than A's by this much, to be chosen
EDGE_TIES = 5  # and two edges must beat both faces by this many times as much
MIN_SINKING = 0.01  # of the slop: a move that deepens an overlap by less does not count as a hit
UNDECIDED = -1  # in place of a count of points, from a method that cannot tell


class Lookahead(NamedTuple):
    """How a pair is about to move."""

    translation: AnyVector  # m, of B relative to A, in a straight line
    margin: float  # m, by which anything else, such as turning, may close the gap
    slop: float  # m, an overlap that is too small to matter: with less, they only graze


@helper
def speculative_distance(lookahead: Lookahead) -> float:
    """The widest gap (m) that might close, and so still needs a point."""
    return lookahead.slop + lookahead.margin + length(lookahead.translation)


@helper
def face_manifold(
    tables: ShapeTables,
    a: Proxy,
    b: Proxy,
    face: int,
    face_is_on_b: bool,
    max_gap: float,
    buffers: ManifoldBuffers,
) -> tuple[AnyVector, int]:
    """By clipping, with a face of either shape as the reference."""
    reference = b if face_is_on_b else a
    incident = seen_from(reference, a if face_is_on_b else b)
    plane = reference_face(tables, face)
    count = points_on_face(tables, reference, plane, incident, max_gap, buffers)
    outwards = reference.rotation.rotate(plane.normal)
    return -outwards if face_is_on_b else outwards, count


@helper
def edge_manifold(
    tables: ShapeTables,
    a: Proxy,
    b: Proxy,
    edges: EdgeQuery,
    max_gap: float,
    buffers: ManifoldBuffers,
) -> tuple[AnyVector, int]:
    """Two edges cross at one point. But a face that lies almost flat there is clipped instead.

    On a single point, it would rock.
    """
    normal = a.rotation.rotate(edges.axis)
    face_a, cosine_a = most_aligned_face(tables, a.shape, edges.axis)
    face_b, cosine_b = most_aligned_face(tables, b.shape, b.rotation.inverse().rotate(-normal))
    if edges.gap > max_gap:
        return normal, 0
    if max(cosine_a, cosine_b) > PARALLEL_COSINE:
        use_b = cosine_b > cosine_a + COSINE_TIE
        face = face_b if use_b else face_a
        face_normal, count = face_manifold(tables, a, b, face, use_b, max_gap, buffers)
        if count > 0:
            return face_normal, count
    halfway = edges.point + edges.axis * (edges.gap / 2)
    return normal, one_point(buffers, a.position + a.rotation.rotate(halfway), edges.gap)


@helper
def capsule_axis(tables: ShapeTables, capsule: Proxy) -> AnyVector:
    """The unit vector along a capsule's core, in its own frame. For a ball it is zero."""
    return tables.corners[capsule.shape.first_corner].side_normal


@helper
def across_cores(tables: ShapeTables, a: Proxy, b: Proxy) -> AnyVector:
    """For two round shapes whose cores meet: the normal that parts them by the shortest move."""
    along_a = a.rotation.rotate(capsule_axis(tables, a))
    along_b = b.rotation.rotate(capsule_axis(tables, b))
    # In 3D these two are the same line. In 2D they are the normals of the two cores.
    candidates = along_a.normal_with(along_b), along_b.normal_with(along_a)
    best = along_a * 0.0
    widest = -math.inf
    for across in candidates:
        for sign in 1.0, -1.0:
            if length(across) > MIN_SINE:
                normal = across * (sign / length(across))
                gap = gap_along(tables, a, b, normal)
                if gap > widest:
                    best = normal
                    widest = gap
    along = along_a if length(along_a) > 0 else along_b
    for axis in along.axes():  # if they are parallel, or one is a ball, any way off that line does
        if length(best) <= MIN_SINE:
            best = along.normal_with(axis)
    return best / length(best) if length(best) > MIN_SINE else best.up()  # two balls


@helper
def manifold_by_sat(
    tables: ShapeTables, a: Proxy, b: Proxy, lookahead: Lookahead, buffers: ManifoldBuffers
) -> tuple[AnyVector, int]:
    """It is ``UNDECIDED`` if there is no face to clip, or if clipping leaves no point."""
    translation = lookahead.translation
    max_gap = speculative_distance(lookahead)
    clear = lookahead.slop + lookahead.margin  # a swept gap over this cannot close
    b_in_a = seen_from(a, b)
    of_a = query_faces(tables, a.shape, b_in_a, a.rotation.inverse().rotate(translation), clear)
    if of_a.swept_gap > clear:
        return a.rotation.rotate(tables.faces[of_a.swept_face].normal), 0
    a_in_b = seen_from(b, a)
    of_b = query_faces(tables, b.shape, a_in_b, b.rotation.inverse().rotate(-translation), clear)
    swept_gap = max(of_a.swept_gap, of_b.swept_gap)
    if swept_gap > clear:
        return -b.rotation.rotate(tables.faces[of_b.swept_face].normal), 0

    # A near tie goes to A's face, then B's, then the edges, so that the points hold still.
    tie = FACE_TIE * lookahead.slop
    grazing = swept_gap - lookahead.margin > -lookahead.slop
    if grazing:  # some face stays clear through the whole move, and its normal will stop nothing
        use_b = of_b.swept_gap > of_a.swept_gap + tie
        face = of_b.swept_face if use_b else of_a.swept_face
    else:
        edges = query_edges(tables, a.shape, b_in_a)
        if edges.gap > max(of_a.gap, of_b.gap) + EDGE_TIES * tie:
            return edge_manifold(tables, a, b, edges, max_gap, buffers)
        use_b = of_b.gap > of_a.gap + tie
        face = of_b.face if use_b else of_a.face
    if face < 0:  # neither shape has any
        return across_cores(tables, a, b), UNDECIDED
    normal, count = face_manifold(tables, a, b, face, use_b, max_gap, buffers)
    return normal, count if count > 0 or grazing else UNDECIDED


@helper
def points_along_capsule(
    tables: ShapeTables,
    a: Proxy,
    b: Proxy,
    normal: AnyVector,
    max_gap: float,
    buffers: ManifoldBuffers,
) -> int:
    """The points where a capsule lies flat on a face or along another capsule, if it does."""
    if b.shape.last_face > b.shape.first_face:  # let A be the one with faces, if either has them
        a, b = b, a
        normal = -normal
    normal_in_a = a.rotation.inverse().rotate(normal)
    b_in_a = seen_from(a, b)
    face, alignment = most_aligned_face(tables, a.shape, normal_in_a)
    if face != NO_FACE:
        plane = reference_face(tables, face)
    else:  # two capsules: their axes must be parallel, and they must lie side by side
        plane = ReferenceFace(normal_in_a, a.shape.first_corner, a.shape.last_corner)
        along_a = capsule_axis(tables, a)
        along_b = b_in_a.rotation.rotate(capsule_axis(tables, b))
        # The first term is 1 if they are parallel. The second is 0 if they are side by side.
        alignment = abs(along_a.dot(along_b)) - abs(along_a.dot(normal_in_a))
    if alignment > PARALLEL_COSINE:
        return points_on_face(tables, a, plane, b_in_a, max_gap, buffers)
    return 0


@helper
def manifold_by_gjk(
    tables: ShapeTables, a: Proxy, b: Proxy, lookahead: Lookahead, buffers: ManifoldBuffers
) -> tuple[AnyVector, int]:
    """It is ``UNDECIDED`` if the cores overlap, since they then have no nearest points."""
    translation = lookahead.translation
    radii = a.shape.radius + b.shape.radius
    max_gap = speculative_distance(lookahead)
    difference = MinkowskiDifference(tables, a, b, translation * 0.0)
    simplex = gjk(difference)
    if not cores_apart(difference, simplex):
        return translation, UNDECIDED
    b_to_a, on_a = simplex.nearest
    normal = b_to_a / -length(b_to_a)
    gap = length(b_to_a) - radii
    if gap > max_gap:
        return normal, 0
    gap_after_move = gap + normal.dot(translation)
    if gap_after_move < min(gap, 0.0) - MIN_SINKING * lookahead.slop:
        # Along this normal they seem about to hit. So sweep A through the whole move. If it only
        # grazes B, take the normal from where they pass nearest, which will stop nothing.
        # The translation is B's, so as B sees it, A moves the opposite way.
        passing = gjk(MinkowskiDifference(tables, a, b, -translation)).nearest.point
        if length(passing) > max(radii - lookahead.slop, 0.0) and passing.dot(b_to_a) > 0:
            normal = passing / -length(passing)
            # Measure the gap along the new normal, but claim no more overlap than there is.
            gap = max(-b_to_a.dot(normal) - radii, min(gap, 0.0))
    halfway = on_a + normal * (a.shape.radius + gap / 2)
    if a.shape.max_extent > 0 and b.shape.max_extent > 0:  # neither is a ball
        count = points_along_capsule(tables, a, b, normal, max_gap, buffers)
        if count > 1:
            return normal, count
    return normal, one_point(buffers, halfway, gap)


@helper
def find_manifold(
    tables: ShapeTables, a: Proxy, b: Proxy, lookahead: Lookahead, buffers: ManifoldBuffers
) -> tuple[AnyVector, int]:
    """The normal from A to B, and how many points it has written to ``buffers.points``."""
    is_round = a.shape.radius + b.shape.radius > 0
    zero = lookahead.translation * 0.0
    sat_normal = zero
    for use_gjk in (is_round, not is_round):  # the method that suits the pair, and then the other
        if use_gjk:
            normal, count = manifold_by_gjk(tables, a, b, lookahead, buffers)
        else:
            normal, count = manifold_by_sat(tables, a, b, lookahead, buffers)
            sat_normal = normal
        if count != UNDECIDED:
            return normal, count
    # Neither can tell, so the cores just touch corner to corner, or two round ones cross.
    meeting = gjk(MinkowskiDifference(tables, a, b, zero)).nearest.on_a
    return sat_normal, one_point(buffers, meeting, gap_along(tables, a, b, sat_normal))
