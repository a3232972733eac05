"""Continuous collision detection: no particle gets into a body, or through one, however thin.

Pressure keeps nearly all of them away, and this is the last guard. It follows each particle's path
over the substep, as seen from the body, and stops it at the surface.
"""

from physlib.compiling import helper
from physlib.effective_mass import inverse_effective_mass
from physlib.fluid.boundaries import apply_impulse
from physlib.fluid.state import CoupledBody, Parameters, Particle, State
from physlib.fluid.walls import CONTACT_MARGIN, stop_at_walls
from physlib.geometry.obstacles import Obstacles
from physlib.geometry.surfaces import next_near, surface_of_part
from physlib.vectors import AnyVector, Vector, length

MAX_ADVANCES = 12  # along one path
MAX_ITERATIONS = 8  # over the bodies, for a particle in a corner
MAX_WIDENINGS = 60  # of the search for a free point


@helper
def collide_with_bodies(state: State, parts: Obstacles) -> float:
    """Stop each particle whose path has met a body, once both the fluid and the bodies have moved.

    Returns the largest displacement (m) of any particle near a body, since the neighbour search.
    """
    margin = largest_body_motion(state) + CONTACT_MARGIN * state.parameters.spacing
    displacement = 0.0
    for particle in state.particles:
        if length(particle.position - particle.previous_position) + margin < particle.clearance:
            continue
        for _ in range(MAX_ITERATIONS):
            if not stop_at_bodies(state, parts, particle):
                break
        else:  # it is wedged, so it waits where it was
            particle.position = particle.previous_position
            particle.velocity = particle.velocity * 0.0
            depenetrate(state, parts, particle)
        displacement = max(displacement, length(particle.position - particle.position_at_search))
    return displacement


@helper
def largest_body_motion(state: State) -> float:
    """No part of any body has moved farther than this in the substep (m)."""
    largest = 0.0
    for body in state.bodies:
        angle = 0.0  # at least that through which it has turned
        for axis in body.position.axes():
            angle += length(body.rotation.rotate(axis) - body.start_rotation.rotate(axis))
        motion = length(body.position - body.start_position) + angle * body.bounding_radius
        largest = max(largest, motion)
    return largest


@helper
def stop_at_bodies(state: State, parts: Obstacles, particle: Particle) -> bool:
    """Slide the end of a particle's path out of each body. Returns whether it met any."""
    margin = CONTACT_MARGIN * state.parameters.spacing
    stopped = False
    for body in state.bodies:
        # Seen from the body, the path starts where the body would have carried the particle.
        arm = particle.previous_position - body.start_position
        local = body.start_rotation.inverse().rotate(arm)
        start = body.position + body.rotation.rotate(local)
        max_distance = length(particle.position - start) + margin
        part = next_near(parts, body.first_part, body.last_part, local, max_distance)
        while part < body.last_part:
            normal, depth = first_impact(parts, body, part, start, particle.position, margin)
            if depth > 0:
                particle.position += normal * depth
                apply_normal_impulse(state.parameters, particle, body, normal)
                stop_at_walls(state.parameters, particle)
                stopped = True
            part = next_near(parts, part + 1, body.last_part, local, max_distance)
    return stopped


@helper
def seen_from(body: CoupledBody, point: Vector) -> Vector:
    """A point of the world in a body's own frame, which is that of its parts."""
    return body.rotation.inverse().rotate(point - body.position)


@helper
def signed_distance(
    parts: Obstacles, body: CoupledBody, part: int, point: Vector
) -> tuple[Vector, float]:
    """A part's outward normal near a point, and the point's distance (m): negative inside."""
    surface = surface_of_part(parts, part, seen_from(body, point))
    return body.rotation.rotate(surface.normal), surface.distance


@helper
def nearest_part(
    parts: Obstacles, body: CoupledBody, point: Vector, max_distance: float
) -> tuple[Vector, float]:
    """The ``signed_distance`` of a body's nearest part, or else ``max_distance``."""
    local = seen_from(body, point)
    nearest = point.up()
    least = max_distance
    part = next_near(parts, body.first_part, body.last_part, local, least)
    while part < body.last_part:
        normal, distance = signed_distance(parts, body, part, point)
        if distance < least:
            nearest = normal
            least = distance
        part = next_near(parts, part + 1, body.last_part, local, max(least, 0.0))
    return nearest, least


@helper
def first_impact(
    parts: Obstacles, body: CoupledBody, part: int, start: Vector, end: Vector, margin: float
) -> tuple[Vector, float]:
    """The normal where a path meets a part, and how deep (m) it ends in the margin: 0 if clear.

    This is conservative advancement: a convex part lies wholly behind its nearest tangent plane.
    """
    for _ in range(MAX_ADVANCES):
        normal, distance = signed_distance(parts, body, part, start)
        approach = (start - end).dot(normal)
        if distance - approach > margin / 2:
            return normal, 0.0
        if distance < 1.1 * margin:
            break
        start += (end - start) * ((distance - margin) / approach)
    return normal, margin - (distance - approach)


@helper
def apply_normal_impulse(
    parameters: Parameters, particle: Particle, body: CoupledBody, normal: AnyVector
) -> None:
    """A perfectly inelastic collision: the impulse is the effective mass × the approach speed."""
    lever = (particle.position - body.position).moment(normal)
    approach = (body.velocity - particle.velocity).dot(normal) + body.spin.dot(lever)
    of_body = inverse_effective_mass(body.inverse_mass, body.inverse_inertia, lever)
    impulse = max(approach, 0.0) / (1 / parameters.mass + of_body)
    particle.velocity += normal * (impulse / parameters.mass)
    apply_impulse(body, normal, lever, -impulse)


@helper
def depenetrate(state: State, parts: Obstacles, particle: Particle) -> None:
    """Free a particle that a body has crushed or been put on, or that was poured into one."""
    for body in state.bodies:
        normal, distance = nearest_part(parts, body, particle.position, state.parameters.spacing)
        if distance <= 0:
            translation = normal * (CONTACT_MARGIN * state.parameters.spacing - distance)
            particle.position = free_point_near(state, parts, particle.position, translation)


@helper
def free_point_near(state: State, parts: Obstacles, point: Vector, translation: Vector) -> Vector:
    """Try the minimum translation vector, and then ever farther along each axis, in both senses."""
    if is_free(state, parts, point + translation):
        return point + translation
    distance = CONTACT_MARGIN * state.parameters.spacing
    for _ in range(MAX_WIDENINGS):
        for axis in point.axes():
            for direction in axis, -axis:
                candidate = point + direction * distance
                if is_free(state, parts, candidate):
                    return candidate
        distance *= 1.2
    return point


@helper
def is_free(state: State, parts: Obstacles, point: AnyVector) -> bool:
    """Is a point inside the tank, and outside every body?"""
    free = max((-point).largest(), (point - state.parameters.size).largest()) < 0
    for body in state.bodies:
        free = free and nearest_part(parts, body, point, state.parameters.spacing)[1] > 0
    return free
