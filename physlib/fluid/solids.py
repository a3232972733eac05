"""Bookkeeping: what the fluid needs to know of a body's shape."""

from typing import NamedTuple

import numpy as np

from physlib.geometry import Shape, Terrain
from physlib.geometry.compound import parts_of
from physlib.geometry.obstacles import Obstacles, tables_for


class Solid(NamedTuple):
    parts: Obstacles  # in the body's own frame, whose origin is its centroid
    bounding_radius: float  # m, from there to its farthest point
    lever_radius: float  # m, from there to the farthest vertex of a core
    area: float  # Σ volume / half thickness, over the parts: about that of their broad sides


def solid_of(shape: Shape) -> Solid:
    centred = shape.at(-shape.centroid)
    parts = tables_for(centred, shape.dimensions)
    lever_radius = float(np.linalg.norm(parts.corners["point"], axis=1).max())
    pieces = [] if isinstance(shape, Terrain) else [part.shape for part in parts_of(centred)]
    area = sum(piece.volume / _half_thickness(piece) for piece in pieces)
    return Solid(parts, lever_radius + shape.radius, lever_radius, area)


def _half_thickness(shape: Shape) -> float:
    """From a convex shape's centroid to the nearest point of its surface (m)."""
    vertices = shape.vertices - shape.centroid
    depths = [normal @ vertices[corners[0]] for normal, corners in shape.faces]
    return shape.radius + min(depths, default=0.0)
