"""Questions about two shapes. Each takes shapes from ``shape.at(...)``, or shapes at their origin.

A normal points from the first shape towards the second.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from physlib import checks
from physlib.compiling import kernel, lean_kernel
from physlib.geometry import epa, gjk, sat
from physlib.geometry.manifold import Lookahead, find_manifold
from physlib.geometry.manifold_points import ManifoldBuffers
from physlib.geometry.packing import manifold_buffers, most_corners
from physlib.geometry.posing import Poses, difference_of, posed
from physlib.geometry.proxies import ShapeTables, seen_from, support
from physlib.geometry.shapes import Placed, Shape
from physlib.vectors import AnyVector, length


class Gap(NamedTuple):
    """The ``distance`` (m), negative if they overlap, and the two points that are so far apart."""

    distance: float
    normal: np.ndarray
    on_first: np.ndarray
    on_second: np.ndarray


class Manifold(NamedTuple):
    """A contact manifold: up to eight points, halfway between the surfaces, and their gaps (m)."""

    normal: np.ndarray
    points: np.ndarray
    gaps: np.ndarray


class Iteration(NamedTuple):
    """One iteration on the Minkowski difference of the cores, first − second.

    For GJK ``corners`` is the simplex, and for EPA the facets: (facets, corners, dimensions).
    ``nearest`` is their closest point to the origin, and ``support`` is the next support point.
    """

    corners: np.ndarray
    nearest: np.ndarray
    support: np.ndarray


@kernel
def _gap(tables: ShapeTables, poses: Poses) -> tuple[float, AnyVector, AnyVector]:
    """The distance, the normal, and the nearest point of the first shape."""
    difference = difference_of(tables, poses)
    _, a, b, _ = difference
    simplex = gjk.gjk(difference)
    b_to_a, on_a = simplex.nearest
    if gjk.cores_apart(difference, simplex):
        between_cores = length(b_to_a)
        normal = b_to_a / -between_cores
    else:
        normal, depth = epa.epa(difference, simplex)
        between_cores = -depth
        on_a = support(tables, b, -normal) + normal * depth
    return between_cores - a.shape.radius - b.shape.radius, normal, on_a + normal * a.shape.radius


def gap(first: Shape | Placed, second: Shape | Placed) -> Gap:
    """By GJK and EPA. Moving the second by −distance × normal makes them just touch.

    For shapes that overlap, that move is the minimum translation vector.
    """
    tables, poses, origin = posed(first, second)
    between, normal, on_first = _gap(tables, poses)
    start = origin + on_first
    return Gap(between, np.array(normal), start, start + between * np.array(normal))


def distance(first: Shape | Placed, second: Shape | Placed) -> float:
    """The least distance between two shapes (m). Negative is the depth of their overlap."""
    tables, poses, _ = posed(first, second)
    between, _, _ = _gap(tables, poses)
    return between


def gjk_steps(first: Shape | Placed, second: Shape | Placed) -> Iterator[Iteration]:
    """GJK's iterations, from the same code that ``distance`` compiles."""
    tables, poses, _ = posed(first, second)
    difference = difference_of(tables, poses)
    simplex = gjk.first_simplex(difference)
    done = False
    while not done:
        corners = [vertex.point for vertex in simplex.vertices[: simplex.size]]
        nearest = simplex.nearest.point
        asked = gjk.support_point(difference, -nearest).point
        yield Iteration(np.array(corners), np.array(nearest), np.array(asked))
        simplex, done = gjk.gjk_step(difference, simplex)


def epa_steps(first: Shape | Placed, second: Shape | Placed) -> Iterator[Iteration]:
    """EPA's iterations. There are none if the cores are apart, or their difference is flat."""
    tables, poses, origin = posed(first, second)
    difference = difference_of(tables, poses)
    simplex = gjk.gjk(difference)
    vertices = epa.full_simplex(difference, simplex)
    if gjk.cores_apart(difference, simplex) or epa.is_flat(vertices):
        return
    facets = epa.first_facets(vertices)
    done = False
    while not done:
        _, normal, depth = epa.nearest_facet(facets)
        corners = np.array(vertices)[[facet.indices[: len(origin)] for facet in facets]]
        asked = gjk.support_point(difference, normal).point
        yield Iteration(corners, np.array(normal * depth), np.array(asked))
        facets, done = epa.epa_step(difference, vertices, facets)


@lean_kernel
def _separating_axis(
    tables: ShapeTables, poses: Poses, with_edges: bool
) -> tuple[float, AnyVector]:
    _, a, b, zero = difference_of(tables, poses)
    of_a = sat.query_faces(tables, a.shape, seen_from(a, b), zero, math.inf)
    of_b = sat.query_faces(tables, b.shape, seen_from(b, a), zero, math.inf)
    edges = sat.query_edges(tables, a.shape, seen_from(a, b))
    if with_edges and edges.gap > max(of_a.gap, of_b.gap):
        return edges.gap, a.rotation.rotate(edges.axis)
    if of_b.gap > of_a.gap:
        return of_b.gap, -b.rotation.rotate(tables.faces[of_b.face].normal)
    return of_a.gap, a.rotation.rotate(tables.faces[of_a.face].normal)


def separating_axis(
    first: Shape | Placed, second: Shape | Placed, *, edges: bool = True
) -> tuple[float, np.ndarray]:
    """The widest gap between the projections of two shapes with faces (m), and its axis.

    A negative gap is the depth of their overlap. A positive one is at most their distance.
    Without ``edges`` only the faces' normals are tried, which is not enough in 3D.
    """
    tables, poses, _ = posed(first, second)
    if (tables.shapes["last_face"] == tables.shapes["first_face"]).any():
        raise ValueError("separating_axis needs two shapes with faces: for round ones, use gap")
    widest, axis = _separating_axis(tables, poses, bool(edges))
    return widest, np.array(axis)


@lean_kernel
def _manifold(
    tables: ShapeTables, poses: Poses, margin: float, buffers: ManifoldBuffers
) -> tuple[AnyVector, int]:
    _, a, b, zero = difference_of(tables, poses)
    return find_manifold(tables, a, b, Lookahead(zero, margin, 0.0), buffers)


def contact(first: Shape | Placed, second: Shape | Placed, margin: float = 1e-9) -> Manifold | None:
    """The contact manifold of two shapes that overlap or are within ``margin`` (m), or None."""
    tables, poses, origin = posed(first, second)
    margin = checks.non_negative("margin", margin, "m")
    buffers = manifold_buffers(most_corners(tables), len(origin))
    normal, count = _manifold(tables, poses, margin, buffers)
    found = buffers.points[:count]
    return Manifold(np.array(normal), found["point"] + origin, found["gap"]) if count else None
