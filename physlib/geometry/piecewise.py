"""The queries for shapes of any kind, asked a pair of convex pieces at a time.

A compound's pieces are its parts, and a terrain's are the prisms of ``prisms.py``. The pieces'
AABBs give a bound on each pair's answer. Pairs are asked in the order of those bounds, until no
other could give a better answer. Two convex shapes go straight to ``queries.py`` or ``casting.py``.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from physlib import checks
from physlib.checks import SpinLike, VectorLike
from physlib.geometry import casting, queries
from physlib.geometry.casting import RayHit
from physlib.geometry.compound import Compound, parts_of
from physlib.geometry.pieces import Pieces, is_convex, near_pairs, pieces_of, times_of_overlap
from physlib.geometry.posing import checked_placed
from physlib.geometry.prisms import normals_of
from physlib.geometry.queries import Gap, Manifold
from physlib.geometry.shapes import BareShape, Placed, Shape
from physlib.geometry.terrain import Terrain
from physlib.rotations import checked_spin, checked_vector


def distance(first: Shape | Placed, second: Shape | Placed) -> float:
    """The least distance between two shapes (m). Negative is the depth of their overlap."""
    if is_convex(first) and is_convex(second):
        return queries.distance(first, second)
    return gap(first, second).distance


def gap(first: Shape | Placed, second: Shape | Placed) -> Gap:
    """By GJK and EPA. Moving the second by −distance × normal makes them just touch.

    For convex shapes that overlap, that move is the minimum translation vector. With a compound or
    a terrain it is for the nearest part, or the deepest, and may leave other parts overlapping.
    """
    if is_convex(first) and is_convex(second):
        return queries.gap(first, second)
    a, b = pieces_of(first, second)
    if b.is_ground:
        between, normal, on_second, on_first = _gap(b, a)
        return Gap(between, -normal, on_first, on_second)
    return _gap(a, b)


def _gap(a: Pieces, b: Pieces) -> Gap:
    """If either is a terrain, it is a."""
    least = _least_gap(a, b)
    if not a.is_ground or least.distance >= 0:
        return least
    # A prism's nearest way out may lead into its neighbour. If so, the way out is through the top.
    freed = b.moved(-least.distance * least.normal)
    if _least_gap(a, freed).distance > -1e-7 * min(a.size, b.size):
        return least
    gaps = [_gap_through_top(a[i], b[j]) for i, j, found in _gaps(a, b, 0.0) if found.distance < 0]
    return min(gaps, key=lambda found: found.distance)


def _least_gap(a: Pieces, b: Pieces) -> Gap:
    least = queries.gap(a[0], b[0])
    for bound, i, j in near_pairs(a, b, math.inf):
        if bound >= least.distance:
            break
        least = min(least, queries.gap(a[i], b[j]), key=lambda found: found.distance)
    return least


def _gaps(a: Pieces, b: Pieces, margin: float) -> Iterator[tuple[int, int, Gap]]:
    for _, i, j in near_pairs(a, b, margin):
        yield i, j, queries.gap(a[i], b[j])


def _gap_through_top(prism: Placed, piece: Placed) -> Gap:
    """Lift a piece clear of a prism, and let it drop until it lands on the top."""
    top, bottom = np.split(prism.vertices, 2)
    normal = normals_of(top[None])[0]
    up = (top[0] - bottom[0]) / np.linalg.norm(top[0] - bottom[0])
    lift = (top @ up).max() - piece.support(-up) @ up
    lifted = piece._replace(position=piece.position + type(piece.position)(*lift * up))
    drop = casting.time_of_impact(lifted, prism, 2 * lift, velocity=-up) or 0.0
    landed = piece._replace(position=piece.position + type(piece.position)(*(lift - drop) * up))
    on_piece = queries.gap(prism, landed).on_second - (lift - drop) * up
    depth = float((lift - drop) * (up @ normal))
    return Gap(-depth, normal, on_piece + depth * normal, on_piece)


def contact(first: Shape | Placed, second: Shape | Placed, margin: float = 1e-9) -> Manifold | None:
    """The contact manifold of two shapes that overlap or are within ``margin`` (m), or None.

    A compound or a terrain may have several, and this is the deepest: see ``contacts``.
    """
    return next(iter(contacts(first, second, margin)), None)


def contacts(first: Shape | Placed, second: Shape | Placed, margin: float = 1e-9) -> list[Manifold]:
    """A contact manifold for each normal along which two shapes touch, the deepest first."""
    if is_convex(first) and is_convex(second):
        only = queries.contact(first, second, margin)
        return [] if only is None else [only]
    a, b = pieces_of(first, second)
    margin = checks.non_negative("margin", margin, "m")
    if b.is_ground:
        return [each._replace(normal=-each.normal) for each in contacts(second, first, margin)]
    found = [
        queries.contact(a.solid(i), b.solid(j), margin) for _, i, j in near_pairs(a, b, margin)
    ]
    touching = [each for each in found if each is not None]
    real = [each for each in touching if not _is_at_a_seam(a, each, 1e-3 * b.size)]
    if touching and not real:  # it is sunk so deep that every way out of a prism was sideways
        between, normal, on_first, on_second = _gap(a, b)
        return [Manifold(normal, np.array([on_first + on_second]) / 2, np.array([between]))]
    return _merged(real, 1e-9 * min(a.size, b.size))


def _is_at_a_seam(a: Pieces, manifold: Manifold, step: float) -> bool:
    """Is it a *ghost* contact, with a side or an edge of a prism that its neighbour covers?

    A small step along a true normal leads just that far from the ground, and a ghost's leads less.
    """
    if not a.is_ground:
        return False
    normal, points, gaps = manifold
    probes = points + (step - gaps[:, None] / 2) * normal
    heights = (_least_gap(a, Pieces(BareShape(probe[None]).at())).distance for probe in probes)
    return not any(height > (1 - 1e-6) * step for height in heights)


def _merged(manifolds: list[Manifold], tiny: float) -> list[Manifold]:
    """Those with the same normal become one, in which no point is repeated."""
    groups: list[list[Manifold]] = []
    for manifold in sorted(manifolds, key=lambda each: each.gaps.min()):
        alike = [group for group in groups if group[0].normal @ manifold.normal > 1 - 1e-12]
        if alike:
            alike[0].append(manifold)
        else:
            groups.append([manifold])
    merged = []
    for group in groups:
        points = np.vstack([each.points for each in group])
        gaps = np.hstack([each.gaps for each in group])
        kept = np.sort(np.unique(np.round(points / tiny), axis=0, return_index=True)[1])
        merged.append(Manifold(group[0].normal, points[kept], gaps[kept]))
    return merged


def time_of_impact(
    first: Shape | Placed,
    second: Shape | Placed,
    duration: float,
    *,
    velocity: VectorLike = None,
    spin: SpinLike = None,
    second_velocity: VectorLike = None,
    second_spin: SpinLike = None,
) -> float | None:
    """When two shapes first touch (s), or None if not within ``duration``. 0 if they overlap now.

    Each has a steady velocity (m/s), and a steady spin about its centroid (rad/s).
    """
    motion: dict[str, Any] = {"velocity": velocity, "second_velocity": second_velocity}
    motion |= {"spin": spin, "second_spin": second_spin}
    if is_convex(first) and is_convex(second):
        return casting.time_of_impact(first, second, duration, **motion)
    a, b = pieces_of(first, second)
    d = len(a.centroid)
    duration = checks.non_negative("duration", duration, "s")
    relative = np.subtract(
        checked_vector("velocity", velocity, d, "m/s"),
        checked_vector("second_velocity", second_velocity, d, "m/s"),
    )
    boxes_a = a.boxes(any(checked_spin("spin", spin, d, "rad/s")))
    boxes_b = b.boxes(any(checked_spin("second_spin", second_spin, d, "rad/s")))
    earliest = None
    for bound, i, j in times_of_overlap(boxes_a, boxes_b, relative, duration):
        if bound > duration:
            break
        time = casting.time_of_impact(a.turning(i), b.turning(j), duration, **motion)
        if time is not None:
            earliest = duration = time
    return earliest


def ray_cast(
    shape: Shape | Placed, origin: VectorLike, direction: VectorLike, max_distance: float = 1e9
) -> RayHit | None:
    """Where a ray first meets a shape, or None. From inside, that is at a distance of 0."""
    if is_convex(shape):
        return casting.ray_cast(shape, origin, direction, max_distance)
    pieces = Pieces(checked_placed("shape", shape))
    start = np.array([checks.vector("origin", origin, len(pieces.centroid), "m")])
    unit = np.array(checks.vector("direction", direction, len(pieces.centroid)))
    unit /= checks.positive("the length of direction", np.linalg.norm(unit))
    max_distance = checks.non_negative("max_distance", max_distance, "m")
    first = None
    for bound, _, j in times_of_overlap((start, start), pieces.boxes(), unit, max_distance):
        if bound > max_distance:
            break
        if hit := casting.ray_cast(pieces[j], origin, unit, max_distance):
            max_distance = hit.distance
            first = hit._replace(normal=pieces.normal_at(j, hit.point, hit.normal, hit.distance))
    return first


class _SweptCompound(Compound):
    """The swept volumes of a compound's parts. It has no mass."""

    def __init__(self, parts: list[Placed]) -> None:
        self.parts = tuple(parts)
        self.vertices = np.vstack([part.vertices for part in parts])
        self.centroid = self.vertices.mean(axis=0)


def swept(shape: Shape | Placed, move: VectorLike) -> Placed:
    """A swept volume, all that a shape covers in a straight move, for ``distance`` and ``gap``."""
    placed = checked_placed("shape", shape)
    if isinstance(placed.shape, Terrain):
        raise ValueError("a terrain cannot be swept: sweep the other shape, the opposite way")
    volumes = [casting.swept(part, move) for part in parts_of(placed)]
    return volumes[0] if is_convex(placed) else _SweptCompound(volumes).at()
