"""Clipping finds the points at which two faces touch.

1. The face that gave the contact normal is the *reference face*.
2. The other shape's face that is most opposed to that normal is the *incident face*.
3. A *side plane* stands on each edge of the reference face. Cut away whatever part of the
   incident face lies beyond each of them.
4. Of the corners that are left, keep those that are below the reference face, or just above it.
   Those above are about to touch: they are the speculative contacts of ``manifold.py``.

A capsule has no faces, so the segment that is its core serves as one. The work is done in the
frame of the reference shape, with the incident shape as ``seen_from`` it.

Source: Sutherland and Hodgman, "Reentrant polygon clipping" (1974).
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.compiling.records import Records
from physlib.geometry.manifold_points import ManifoldBuffers, ManifoldPoint, reduce_points
from physlib.geometry.proxies import Core, Proxy, ShapeTables
from physlib.vectors import AnyVector

NO_FACE = -1
ALLOWANCE = 1e-9  # m, by which a corner may lie beyond a side plane and still be kept


class ReferenceFace(NamedTuple):
    """Its outward normal, and its range of rows in the table of corners."""

    normal: AnyVector
    first: int
    last: int


@helper
def reference_face(tables: ShapeTables, face: int) -> ReferenceFace:
    plane = tables.faces[face]
    return ReferenceFace(plane.normal, plane.first_corner, plane.last_corner)


@helper
def most_aligned_face(tables: ShapeTables, core: Core, direction: AnyVector) -> tuple[int, float]:
    """The face whose normal is nearest to a unit vector, and the cosine between the two."""
    best = NO_FACE
    best_cosine = -math.inf
    for face in range(core.first_face, core.last_face):
        cosine = tables.faces[face].normal.dot(direction)
        if cosine > best_cosine:
            best = face
            best_cosine = cosine
    return best, best_cosine


@helper
def clip(
    source: Records[ManifoldPoint],
    count: int,
    target: Records[ManifoldPoint],
    normal: AnyVector,
    offset: float,
) -> int:
    """Cut a polygon of ``count`` corners by a plane, and keep the part where normal · x ≤ offset.

    That part's corners are written to ``target``, and their count is returned.
    """
    kept = 0
    for i in range(count):
        start = source[i].point
        end = source[i + 1 if i + 1 < count else 0].point
        start_height = start.dot(normal) - offset
        end_height = end.dot(normal) - offset
        if start_height <= 0:
            target[kept].point = start
            kept += 1
        retraces_a_segment = count == 2 and i == 1  # a segment has one edge, and not two
        if start_height * end_height < 0 and not retraces_a_segment:  # the edge crosses the plane
            fraction = start_height / (start_height - end_height)
            target[kept].point = start + (end - start) * fraction
            kept += 1
    return kept


@helper
def incident_corners(tables: ShapeTables, incident: Proxy, normal: AnyVector) -> tuple[int, int]:
    """The rows of the incident face's corners, given the reference face's normal."""
    against = -incident.rotation.inverse().rotate(normal)
    face, _ = most_aligned_face(tables, incident.shape, against)
    if face == NO_FACE:
        return incident.shape.first_corner, incident.shape.last_corner
    return tables.faces[face].first_corner, tables.faces[face].last_corner


@helper
def clip_incident_face(
    tables: ShapeTables, face: ReferenceFace, incident: Proxy, buffers: ManifoldBuffers
) -> int:
    """Steps 2 and 3. The corners that are left go in ``buffers.points``. Returns their count."""
    # Each cut reads one buffer and writes the other. Start so that the last writes ``points``.
    source = buffers.points
    target = buffers.scratch
    if (face.last - face.first) % 2 == 1:
        source, target = target, source
    first, last = incident_corners(tables, incident, face.normal)
    count = last - first
    for i in range(count):
        corner = tables.corners[first + i]
        source[i].point = incident.position + incident.rotation.rotate(corner.point)
    for i in range(face.first, face.last):
        corner = tables.corners[i]
        # The allowance keeps the corners of two equal faces that lie exactly on each other.
        offset = corner.point.dot(corner.side_normal) + ALLOWANCE
        count = clip(source, count, target, corner.side_normal, offset)
        source, target = target, source
    return count


@helper
def points_on_face(
    tables: ShapeTables,
    reference: Proxy,
    face: ReferenceFace,
    incident: Proxy,
    max_gap: float,
    buffers: ManifoldBuffers,
) -> int:
    """All four steps. Points whose gap is over ``max_gap`` (m) are dropped. Returns their count.

    The points are put in the world's frame, halfway between the two surfaces.
    """
    points = buffers.points
    normal = face.normal
    reference_height = tables.corners[face.first].point.dot(normal) + reference.shape.radius
    kept = 0
    for i in range(clip_incident_face(tables, face, incident, buffers)):
        on_incident = points[i].point - normal * incident.shape.radius
        gap = on_incident.dot(normal) - reference_height
        if gap <= max_gap:
            halfway = on_incident - normal * (gap / 2)
            points[kept].point = reference.position + reference.rotation.rotate(halfway)
            points[kept].gap = gap
            kept += 1
    return reduce_points(points, kept, reference.rotation.rotate(normal))
