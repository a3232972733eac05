"""Breaking a rigid body into the Voronoi cells of some seeds, which crowd round the blow.

1. Scatter points, the *seeds*, inside the body (``seeds_round``).
2. Give each seed the part of the body that is nearest to it (``voronoi_cells``).
3. Make each cell a body, which moves as that part of its parent did (``shatter``).

``brittle`` decides when a body breaks. A round shape is first *faceted*: replaced by one with flat
faces. A compound comes apart, and each of its parts gets some of the seeds. An argument called
``seed`` is not a point, but the number that fixes the random choices.
"""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from physlib import checks, geometry
from physlib.checks import ArrayLike, VectorLike
from physlib.effective_mass import inverse_effective_mass
from physlib.geometry.compound import parts_of
from physlib.geometry.shapes import faceted
from physlib.rigid.body import Body, Inertia
from physlib.rigid.touches import Touch
from physlib.rotations import checked_vector, matrices

MAX_PIECES = 500


def _convex(shape: geometry.Shape) -> geometry.Shape:
    kinds = geometry.Hull | geometry.Capsule
    return checks.instance(
        "shape", shape, kinds, "a convex shape, such as one of a compound's parts"
    )


def _planes(shape: geometry.Shape) -> np.ndarray:
    """Rows of (normal, offset), for which normal · x + offset ≤ 0 inside."""
    return np.array([(*n, -n @ shape.vertices[corners[0]]) for n, corners in shape.faces])


def voronoi_cells(shape: geometry.Shape, seeds: ArrayLike) -> list[geometry.Hull]:
    """For each seed, the part of a shape that is nearer to it than to any other seed."""
    from scipy.spatial import HalfspaceIntersection  # slow to import

    outside = _planes(faceted(_convex(shape)))
    seeds = checks.points("seeds", seeds, "m")
    cells = []
    for number, seed in enumerate(seeds):
        others = np.delete(seeds, number, axis=0)
        # x is nearer to the seed s than to another, o, where (o − s) · x + (s² − o²)/2 ≤ 0.
        halfway = np.column_stack([others - seed, (seed @ seed - (others**2).sum(axis=1)) / 2])
        planes = np.vstack([outside, halfway])
        if (planes @ (*seed, 1)).max() > -1e-12:
            raise ValueError(f"seeds[{number}] is outside the shape, or the same as another")
        # SciPy finds the vertices of the region that is inside all the planes.
        cells.append(geometry.Hull(HalfspaceIntersection(planes, seed).intersections))
    return cells


def seeds_round(shape: geometry.Shape, point: VectorLike, count: int, seed: int = 0) -> np.ndarray:
    """Points inside a shape, closer together near a point, and never so close as to cut slivers."""
    random = np.random.default_rng(seed)
    vertices = faceted(_convex(shape)).vertices
    # Make 30 candidates for each seed. A weighted mean of vertices is inside a convex shape, and
    # ``dirichlet`` gives random weights that add up to 1. The 0.9 keeps them off the surface.
    weights = random.dirichlet(np.ones(shape.dimensions + 1), 30 * count)
    corners = vertices[random.integers(len(vertices), size=weights.shape)]
    means = np.einsum("tk,tki->ti", weights, corners)
    candidates = shape.centroid + 0.9 * (means - shape.centroid)
    away = np.linalg.norm(candidates - point, axis=1)
    # A candidate's room is its distance from the nearest seed so far. The room that it wants grows
    # with its distance from the point, and the 0.3 makes even the nearest want some.
    wanted = away - away.min() + 0.3 * np.ptp(away)
    chosen = [int(np.argmin(away))]
    room = np.full(len(candidates), np.inf)
    while len(chosen) < count:  # take the best ratio of room to room wanted, varied by chance
        room = np.minimum(room, np.linalg.norm(candidates - candidates[chosen[-1]], axis=1))
        score = room / wanted * random.uniform(0.7, 1, len(candidates))
        chosen.append(int(np.argmax(score)))
    return candidates[chosen]


def _pieces_for_each(parts: list[geometry.Placed], point: np.ndarray, pieces: int) -> np.ndarray:
    """How many fragments each part makes: at least one, and more if it is large or near a point."""
    volumes = np.array([part.shape.volume for part in parts])
    away = np.linalg.norm([part.centroid - point for part in parts], axis=1)
    weights = volumes / (away + volumes.sum() ** (1 / len(point)))
    spare = max(pieces - len(parts), 0)
    return 1 + np.diff(np.round(spare * weights.cumsum() / weights.sum()), prepend=0).astype(int)


class _Cell(NamedTuple):
    """A fragment to be, in its parent's frame."""

    shape: geometry.Hull
    part: int  # which of the parent's convex parts it comes from
    fraction: float  # of the parent's mass
    arm: np.ndarray  # from the parent's centroid to where its own is to be (m)


def _cells_of(shape: geometry.Shape, point: np.ndarray, pieces: int, seed: int) -> list[_Cell]:
    """Those of each convex part have, together, just its mass and its centroid."""
    parts = parts_of(shape.at())
    cells: list[_Cell] = []
    for number, count in enumerate(_pieces_for_each(parts, point, pieces).tolist()):
        part = parts[number]
        hull = faceted(part.shape)
        if part.shape is not shape:
            hull = geometry.Hull(part._replace(shape=hull).vertices)
        own = voronoi_cells(hull, seeds_round(hull, point, count, seed + number))
        shares = np.array([cell.volume for cell in own]) / sum(cell.volume for cell in own)
        centroids = np.array([cell.centroid for cell in own])
        arms = centroids - shares @ centroids + (part.centroid - shape.centroid)
        fractions = shares * (part.shape.volume / shape.volume)
        cells += map(_Cell, own, [number] * count, fractions, arms)
    return cells


def _inertia_about_centroid(cells: list[_Cell]) -> Inertia:
    """The inertia of all the cells together, for each kilogram, by the parallel axis theorem."""
    spread = np.sum([cell.fraction * np.outer(cell.arm, cell.arm) for cell in cells], axis=0)
    # The trace of Σ fraction × r rᵀ is Σ fraction × |r|².
    moved = np.trace(spread) if len(spread) == 2 else np.trace(spread) * np.eye(3) - spread
    return moved + sum(cell.fraction * cell.shape.inertia for cell in cells)


def _ignore_overlaps(fragments: list[Body], cells: list[_Cell]) -> None:
    """Where a compound's parts overlapped, their fragments must not push each other apart."""
    if cells[-1].part == 0:
        return
    low = np.array([cell.shape.vertices.min(axis=0) for cell in cells])
    high = np.array([cell.shape.vertices.max(axis=0) for cell in cells])
    tiny = 1e-6 * (high - low).max()
    begins_before_end = (low[:, None] < high).all(axis=2)
    for i, j in np.argwhere(np.triu(begins_before_end & begins_before_end.T)):
        a, b = fragments[i], fragments[j]
        if cells[i].part != cells[j].part and geometry.distance(a.placed, b.placed) < -tiny:
            a.world.ignore(a, b)


def shatter(body: Body, point: VectorLike = None, pieces: int = 12, seed: int = 0) -> list[Body]:
    """Replace a body by fragments, smallest round a point of the world. Its joints are lost.

    Each moves as that part of the body did, at v + ω × r and with the spin ω. So mass, momentum,
    angular momentum and energy are all kept. A round body breaks as a faceted one, and a compound
    makes at least one fragment for each of its parts.
    """
    checks.instance("body", body, Body, "a body of a world")
    if body.kind != "dynamic":
        raise ValueError(f"a {body.kind} body cannot shatter: only a dynamic one can")
    world = body.world
    R = matrices(body.record.rotation)
    point = body.center if point is None else checks.vector("point", point, world.dimensions, "m")
    local_point = (point - body.position) @ R  # in the body's own axes
    pieces = checks.count("pieces", pieces, MAX_PIECES, 2)
    cells = _cells_of(body.shape, local_point, pieces, seed)
    # Facets lose a little of a round body's inertia. Each fragment gets its part of that back.
    lost = body.inertia / body.mass - _inertia_about_centroid(cells)
    if min(np.linalg.eigvalsh(np.atleast_2d(cell.shape.inertia + lost))[0] for cell in cells) <= 0:
        raise ValueError(
            "this body was given less inertia than its shape has, so its fragments cannot keep it"
        )
    fragments = []
    surface = world.surface_of(body)
    for shape, _, fraction, arm in cells:
        center = body.center + R @ arm
        mass = fraction * body.mass
        motion: dict[str, Any] = {"velocity": body.velocity_at(center), "spin": body.spin}
        mass_properties = {"mass": mass, "inertia": mass * (shape.inertia + lost)}
        place = center - R @ shape.centroid
        fragments.append(
            world.add(shape, place, body.record.rotation, **motion | mass_properties | surface)
        )
    world.replace(body, fragments)
    _ignore_overlaps(fragments, cells)
    return fragments


def _strike_again(touch: Touch, breaking: float) -> None:
    """Give a pair back its approach, less the energy of a hit at the ``breaking`` speed (m/s).

    The step has already solved this contact, as if neither body could break. An impulse along the
    normal sets them closing again, so that the fragments take the rest of the blow.
    """
    point = np.average(touch.points, axis=0, weights=touch.forces + 1e-100)
    signed = (touch.a, 1), (touch.b, -1)
    dynamic = [(body, sign) for body, sign in signed if body.kind == "dynamic"]
    inverse_mass = sum(_inverse_mass_at(body, point, touch.normal) for body, _ in dynamic)
    approach_speed = (touch.a.velocity_at(point) - touch.b.velocity_at(point)) @ touch.normal
    lost_energy = sum(body.record.unhindered_energy - body.kinetic_energy for body, _ in dynamic)
    # A driven body has done work on the other, which hides that much of the loss.
    for body, sign in signed:
        if body.kind == "driven":
            lost_energy += sign * touch.impulse * (body.velocity_at(point) @ touch.normal)
    # An approach at the speed w has the energy ½ × effective mass × w². Give back no more than
    # the step took away. ``squared`` is the w² to restore, and the impulse adds what is lacking.
    squared = min(touch.speed**2, approach_speed**2 + 2 * inverse_mass * lost_energy) - breaking**2
    lacking = math.sqrt(squared) - approach_speed if squared > 0 else 0.0
    for body, sign in dynamic:
        body.apply_impulse(sign * touch.normal * max(lacking, 0) / inverse_mass, point)


def _inverse_mass_at(body: Body, point: np.ndarray, normal: np.ndarray) -> float:
    """A body's inverse effective mass at a point of the world, along a normal (1/kg)."""
    record = body.record
    arm = checked_vector("point", point, len(point)) - record.position
    lever = arm.moment(checked_vector("normal", normal, len(normal)))
    inverse_inertia = record.local_inverse_inertia.rotated(record.rotation)
    return inverse_effective_mass(record.inverse_mass, inverse_inertia, lever)


def brittle(
    bodies: Collection[Body], speed: float, pieces: int = 12, seed: int = 0
) -> Callable[[Touch], None]:
    """For ``World.on_contact``: these bodies shatter when hit faster than ``speed`` (m/s).

    Breaking takes the energy of a hit at that speed. The fragments get the rest of the blow.
    """
    chosen = set(checks.list_of("bodies", bodies, Body, "a body of a world"))
    speed = checks.positive("speed", speed, "m/s")
    pieces = checks.count("pieces", pieces, MAX_PIECES, 2)
    if any(body.kind != "dynamic" for body in chosen):
        raise ValueError("only dynamic bodies can be brittle")
    # A closure would not be copied with its world, and would go on breaking the old bodies.
    return partial(_break_if_struck, chosen, speed, pieces, seed)


def _break_if_struck(chosen: set[Body], speed: float, pieces: int, seed: int, touch: Touch) -> None:
    broken = [body for body in (touch.a, touch.b) if body in chosen and touch.speed > speed]
    if broken:
        _strike_again(touch, speed)
    for body in broken:
        shatter(body, touch.points.mean(axis=0), pieces, seed + body.slot)
