"""What a rigid body adds to the density of the particles near it.

There is no fluid inside a body, so a particle beside one is short of neighbours. Layers of boundary
particles behind the surface make up for them. As with a mirror, a particle at the distance d from
the surface sees the first layer 2d away, and the rest a spacing apart behind that. The surface is
taken to be flat, so what they add depends on d alone. It is worked out once, as a table called the
density map, and no boundary particle is ever stored.

To the pressure solver a body is then one more neighbour, whose gradient is the map's slope along
the normal. It takes the opposite of each impulse that it gives.

Sources: Akinci et al. (2012) for boundary particles; Koschier and Bender (2017) for density maps.
"""

from functools import cache

import numpy as np

from physlib.compiling import helper
from physlib.compiling.records import Records
from physlib.effective_mass import inverse_effective_mass
from physlib.fluid.shear import with_anisotropy
from physlib.fluid.smoothing import SUPPORT, lattice_sum
from physlib.fluid.state import CoupledBody, DensitySample, Particle, State
from physlib.fluid.walls import CONTACT_MARGIN, nearer_wall
from physlib.vectors import AnyVector, Spin

MAP_SAMPLES = 100  # rows of the density map, for each spacing of distance
MAP_RANGE = SUPPORT / 2  # spacings. From here on, even the first layer is outside the support.
OPPOSED = -0.5  # two normals whose dot product is below this face in roughly opposite directions


@cache
def density_map(dimensions: int) -> Records[DensitySample]:
    """Σ V W over three layers of boundary particles, at distances from 0 to just past the range."""
    # Lengths are in spacings. The spare rows let ``boundary_density`` interpolate at the very end.
    distances = np.arange(round(MAP_RANGE * MAP_SAMPLES) + 3) / MAP_SAMPLES
    layers = 2 * distances[:, None] + np.arange(3)  # a fourth would be beyond the support radius
    density = lattice_sum(layers, dimensions, dimensions - 1).sum(axis=1)
    samples = DensitySample.zeros(len(distances))
    samples["density"] = density
    samples["slope"] = np.gradient(density, 1 / MAP_SAMPLES)
    return samples


@helper
def boundary_density(state: State, distance: float) -> tuple[float, float]:
    """What a surface at this distance (m) adds to ρ/ρ₀, and its slope (1/m), which is negative."""
    spacing = state.parameters.spacing
    # The distance falls between two rows of the map, so the density is interpolated between them.
    place = min(distance / spacing, MAP_RANGE) * MAP_SAMPLES
    row = int(place)
    before = state.density_map[row]
    after = state.density_map[row + 1]
    density = before.density + (after.density - before.density) * (place - row)
    return density, before.slope / spacing


@helper
def add_boundary_density(state: State, particle: Particle) -> None:
    """Add each body near a particle to its density, gradient and inverse effective mass."""
    parameters = state.parameters
    for k in range(particle.boundaries_start, particle.boundaries_end):
        boundary = state.boundaries[k]
        body = state.bodies[boundary.body]
        distance = max(boundary.distance, CONTACT_MARGIN * parameters.spacing)
        density, slope = boundary_density(state, distance)
        visible = visible_fraction(state, particle, k) if density > 0 else 0.0
        particle.density += visible * density

        # The gradient is visible × slope × normal. ``with_anisotropy`` takes it as scale × offset.
        offset = boundary.normal * distance
        scale = with_anisotropy(parameters, particle, offset, visible * slope / distance)
        boundary.gradient = offset * scale
        boundary.lever = (particle.position - body.position).moment(boundary.gradient)
        particle.boundary_gradient += boundary.gradient

        # The body gives way too, which adds m (|G|²/M + (r × G) · I⁻¹ (r × G)) to K. M and I are
        # its mass and inertia, and r is the arm. It is as at a contact, with G for the normal.
        linear = body.inverse_mass * boundary.gradient.dot(boundary.gradient)
        of_body = inverse_effective_mass(linear, body.inverse_inertia, boundary.lever)
        particle.inverse_effective_mass += parameters.mass * of_body


@helper
def apply_impulse(body: CoupledBody, vector: AnyVector, lever: Spin, factor: float) -> None:
    """Give a body the impulse ``vector`` × ``factor`` (N·s). ``lever`` is its arm × ``vector``."""
    body.velocity += vector * (factor * body.inverse_mass)
    body.spin += body.inverse_inertia.spin_from(lever * factor)


@helper
def visible_fraction(state: State, particle: Particle, index: int) -> float:
    """The fraction of one boundary's particles that no other body or wall has supplied already.

    Without this, a floor of flush tiles would count twice at each seam. ``index`` is the boundary's
    place in ``state.boundaries``. Of two bodies, the nearer one hides the farther.
    """
    boundary = state.boundaries[index]
    visible = 1.0
    for k in range(particle.boundaries_start, particle.boundaries_end):
        other = state.boundaries[k]
        wins_tie = other.distance == boundary.distance and k < index
        if other.distance < boundary.distance or wins_tie:
            cosine = boundary.normal.dot(other.normal)
            visible *= 1 - occlusion(boundary.distance, other.distance, cosine)
    for axis in boundary.normal.axes():  # now the tank's walls
        normal, distance = nearer_wall(particle, axis)
        farther = max(distance, boundary.distance)
        nearer = min(distance, boundary.distance)
        hidden = occlusion(farther, nearer, boundary.normal.dot(normal))
        if distance > boundary.distance:
            # A wall's images count even from behind the body, so the body supplies only the rest.
            of_wall, _ = boundary_density(state, distance)
            of_body, _ = boundary_density(state, boundary.distance)
            hidden *= of_wall / (of_body + 1e-100)
        visible *= 1 - hidden
    return visible


@helper
def occlusion(farther: float, nearer: float, cosine: float) -> float:
    """How much of a surface a nearer one hides, from 0 to 1.

    The arguments are their distances, and the cosine between their normals. The farther surface is
    all hidden if its nearest point is in the other's plane or behind it, as with two flush tiles.
    In a square corner, none of it is.
    """
    return min(max(farther * cosine / (nearer + 1e-100), 0.0), 1.0)


@helper
def are_separated(state: State, a: Particle, b: Particle) -> bool:
    """Are two particles on opposite sides of a thin body? Then neither feels the other."""
    separated = False
    for i in range(a.boundaries_start, a.boundaries_end):
        for j in range(b.boundaries_start, b.boundaries_end):
            of_a = state.boundaries[i]
            of_b = state.boundaries[j]
            separated |= of_a.part == of_b.part and of_a.normal.dot(of_b.normal) < OPPOSED
    return separated
