"""A convex shape as the collision algorithms see it. Box2D calls this a *proxy*.

Every shape is a *core*, the convex hull of some vertices, grown by a radius. A ball's core is one
point, a capsule's is a segment, and a box is all core. The algorithms work on the cores and take
off the radii afterwards, so they need no special case for each pair of kinds.

The cores of all shapes are kept in a few tables, each in its own frame, whose origin is the
shape's *centroid*: its centre of mass, if its density is even. A compound or a terrain has a core
for each of its convex parts, and they are all in the frame of the whole.
A range of rows runs from ``first`` up to, but not including, ``last``.
In 2D a *face* is a side of a polygon, and has two corners. Lengths are in metres.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.compiling.records import Record, Records
from physlib.compiling.references import reference_to
from physlib.rotations import Rotation
from physlib.vectors import AnyVector


class Core(Record):
    """A shape's sizes, and the rows that it owns in each of the ``ShapeTables``."""

    radius: float  # by which the core is grown
    max_extent: float  # from the centroid to the core's farthest vertex, which is 0 for a ball
    min_extent: float  # from its own centroid to the nearest point of its surface
    first_vertex: int
    last_vertex: int
    first_face: int
    last_face: int
    first_corner: int
    last_corner: int
    first_edge: int
    last_edge: int
    is_facet: int  # whether it is part of a terrain: see ``seams.py``
    first_neighbour: int
    last_neighbour: int


class Vertex(Record):
    point: AnyVector


class FacePlane(Record):
    """A face lies in the plane normal · x = offset. Its corners are listed in order round it."""

    normal: AnyVector  # outwards, and of length 1
    offset: float
    first_corner: int
    last_corner: int


class Corner(Record):
    """A vertex as one face sees it. A round shape has no faces, and its core's ends are corners.

    At the end of a segment, such as a face in 2D, ``side_normal`` points away from the other end.
    """

    point: AnyVector
    side_normal: AnyVector  # in the face's plane, and outwards across the edge that starts here


class Edge(Record):
    """Where two faces meet in 3D. A shape in 2D has none."""

    start: AnyVector
    along: AnyVector  # from its start to its end
    left: AnyVector  # the normal of one face
    right: AnyVector  # and that of the other
    arc: AnyVector  # right × left: normal to the arc that joins them, for ``sat.arcs_cross``


class Neighbour(Record):
    """A point of a terrain that an edge joins to one or two of a facet's corners."""

    point: AnyVector
    corners: int  # a bit for each of those


class ShapeTables(NamedTuple):
    shapes: Records[Core]
    vertices: Records[Vertex]
    faces: Records[FacePlane]
    corners: Records[Corner]
    edges: Records[Edge]
    neighbours: Records[Neighbour]


class Proxy(NamedTuple):
    """A shape, with the position of its centroid and its rotation."""

    shape: Core
    position: AnyVector
    rotation: Rotation


@helper
def proxy_of(tables: ShapeTables, number: int, position: AnyVector, rotation: Rotation) -> Proxy:
    """The shape of this number, in this pose."""
    return Proxy(reference_to(tables.shapes[number]), position, rotation)


@helper
def local_support(tables: ShapeTables, core: Core, direction: AnyVector) -> AnyVector:
    """The *support point*: the vertex farthest along a direction. Both are in the core's frame."""
    best = core.first_vertex
    greatest = -math.inf
    for i in range(core.first_vertex, core.last_vertex):
        projection = tables.vertices[i].point.dot(direction)
        if projection > greatest:
            best = i
            greatest = projection
    return tables.vertices[best].point


@helper
def support(tables: ShapeTables, proxy: Proxy, direction: AnyVector) -> AnyVector:
    """The support point in the world's frame. This is all that GJK ever asks of a shape."""
    vertex = local_support(tables, proxy.shape, proxy.rotation.inverse().rotate(direction))
    return proxy.position + proxy.rotation.rotate(vertex)


@helper
def seen_from(viewer: Proxy, proxy: Proxy) -> Proxy:
    """A proxy with its pose given in the frame of another."""
    to_viewer = viewer.rotation.inverse()
    position = to_viewer.rotate(proxy.position - viewer.position)
    return Proxy(proxy.shape, position, to_viewer.composed_with(proxy.rotation))
