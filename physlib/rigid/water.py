"""Buoyancy for solids: the weight of the water that a body displaces, at that water's centroid."""

from typing import NamedTuple

import numpy as np

from physlib import checks
from physlib.attributes import Strict, assignable
from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Record, Records
from physlib.geometry.clipping import clip
from physlib.geometry.compound import parts_of
from physlib.geometry.manifold_points import ManifoldBuffers
from physlib.geometry.packing import joined_tables, manifold_buffers, most_corners, part_tables
from physlib.geometry.proxies import Proxy, ShapeTables, proxy_of
from physlib.geometry.shapes import Shape, faceted
from physlib.rigid.body import Body
from physlib.rigid.state import BodyState
from physlib.vectors import AnyVector, direction, length


class Water(Strict):
    """Still water up to the height ``level`` (m). Its ``density`` is in kg/m³, or kg/m² in 2D.

    ``slowing`` (1/s) is a drag on the wet part, without which a body would bob for ever. A round
    shape is weighed as a faceted one of the same volume.
    """

    def __init__(self, density: float = 1000.0, level: float = 0.0, slowing: float = 1.0) -> None:
        self.density = density
        self.level = level
        self.slowing = slowing

    @assignable
    def density(self, value: float) -> float:
        return checks.non_negative("density", value, "kg/m³")

    @assignable
    def level(self, value: float) -> float:
        return checks.finite("level", value, "m")

    @assignable
    def slowing(self, value: float) -> float:
        return checks.non_negative("slowing", value, "1/s")


class Hull(Record):
    """A faceted hull for one convex part of one body."""

    body: int
    shape: int  # its number in the hulls' own tables
    scale: float  # the part's true volume over the hull's, since facets lose a little


class Hulls(NamedTuple):
    """Those of a world's dynamic bodies, and two buffers in which to clip their faces."""

    parts: Records[Hull]
    tables: ShapeTables
    buffers: ManifoldBuffers


def hulls_of(bodies: list[Body], dimensions: int) -> Hulls:
    dynamic = [body for body in bodies if body.kind == "dynamic"]
    shapes = {body.shape.key: _faceted_parts(body.shape) for body in dynamic}
    counts = [len(scales) for _, scales in shapes.values()]
    firsts = dict(zip(shapes, np.cumsum([0, *counts]).tolist(), strict=False))
    rows = [
        (body.slot, firsts[body.shape.key] + k, scale)
        for body in dynamic
        for k, scale in enumerate(shapes[body.shape.key][1])
    ]
    tables = joined_tables([own for own, _ in shapes.values()], dimensions)
    buffers = manifold_buffers(most_corners(tables), dimensions)
    return Hulls(np.array(rows, Hull.dtype()), tables, buffers)


def _faceted_parts(shape: Shape) -> tuple[ShapeTables, list[float]]:
    """The tables of a shape's hulls, and each one's ``scale``. They are kept."""
    if not hasattr(shape, "_hulls"):
        parts = parts_of(shape.at())
        hulls = [part._replace(shape=faceted(part.shape, 200)) for part in parts]
        # Facets also move a centroid a little, which would turn a ball for ever.
        each = [
            part_tables(hull, shape.centroid + hull.centroid - part.centroid)
            for part, hull in zip(parts, hulls, strict=True)
        ]
        scales = [p.shape.volume / h.shape.volume for p, h in zip(parts, hulls, strict=True)]
        shape._hulls = joined_tables(each, shape.dimensions), scales
    return shape._hulls  # type: ignore[attr-defined]


@helper
def submerged_part(
    hulls: Hulls, proxy: Proxy, up: AnyVector, depth: float
) -> tuple[float, AnyVector]:
    """The volume below a plane ``depth`` above the centroid, and that volume times its centroid.

    Each face is clipped at the plane, and joined to one point of the plane to make a cone. The
    cone's volume is its base times its height, over the number of dimensions.
    """
    tables = hulls.tables
    whole, wet = hulls.buffers
    dimensions = len(up)
    apex = up * min(depth, proxy.shape.max_extent)
    volume = 0.0
    first_moment = up * 0.0
    for face in tables.faces[proxy.shape.first_face : proxy.shape.last_face]:
        corners = face.last_corner - face.first_corner
        for k in range(corners):
            whole[k].point = proxy.rotation.rotate(tables.corners[face.first_corner + k].point)
        count = clip(whole, corners, wet, up, depth)
        height = face.offset - proxy.rotation.rotate(face.normal).dot(apex)
        # In 3D the bases are a fan of triangles pqr. In 2D there is one segment pq, and r is q.
        for k in range(1, count - dimensions + 2):
            p = wet[0].point
            q = wet[k].point
            r = wet[k + dimensions - 2].point
            base = length((q - p).normal_with(r - p)) / (dimensions - 1)
            cone = base * height / dimensions
            volume += cone
            first_moment += (apex + p + q + r * (dimensions - 2.0)) * (cone / (dimensions + 1))
    return volume, first_moment


@lean_kernel
def apply_buoyancy(
    bodies: Records[BodyState],
    hulls: Hulls,
    density: float,
    level: float,
    slowing: float,
    gravity: AnyVector,
    dt: float,
) -> None:
    """Add the water's force and torque to each body, where it will be halfway through the step."""
    up = -direction(gravity)
    for hull in hulls.parts:
        body = bodies[hull.body]
        is_ball = body.max_extent == 0
        if is_ball:  # its facets must not turn with it, or they would jiggle it
            rotation = body.rotation.composed_with(body.rotation.inverse())
        else:
            rotation = body.rotation.turned(body.spin * (dt / 2))
        proxy = proxy_of(hulls.tables, hull.shape, up * 0.0, rotation)
        depth = level - up.dot(body.position + body.velocity * (dt / 2))
        if depth > -proxy.shape.max_extent:
            volume, first_moment = submerged_part(hulls, proxy, up, depth)
            # Denser water makes up for the volume that the facets lose.
            scaled_density = density * hull.scale
            drag = slowing * scaled_density * volume
            body.force -= gravity * (scaled_density * volume) + body.velocity * drag
            if not is_ball:
                body.torque -= first_moment.moment(gravity) * scaled_density
            body.damping += drag
            body.spin_damping += drag * body.inverse_mass
