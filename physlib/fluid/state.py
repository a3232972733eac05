"""The records that the fluid's algorithm reads and writes.

Every particle has the same mass m, and at the rest density ρ₀ it fills the volume V = m/ρ₀.
Densities and pressures are stored divided by ρ₀, so a neighbour j adds V W to particle i's density.
Every "gradient" here is that of such a term, Gⱼ = V∇W, in 1/m. It says how the term changes as
particle i moves, and so it points towards the neighbour.
"""

from typing import NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.records import Index, Record, Records
from physlib.fluid.deviators import Deviator
from physlib.rotations import InverseInertia, Rotation
from physlib.vectors import AnyVector, Spin


class Particle(Record):
    """A parcel of fluid."""

    # For speed, the fields that the pressure solver reads most are kept together at the start.
    velocity: AnyVector  # m/s
    position: AnyVector  # m
    density: float  # ρ/ρ₀, which is 1 at rest
    pressure: float  # p/ρ₀ (m²/s²)
    fluid_gradient: AnyVector  # Σ Gⱼ over its neighbours and their mirror images
    boundary_gradient: AnyVector  # the same from its own mirror images and the rigid bodies
    inverse_effective_mass: float  # K of its density constraint (1/m²): see ``pressure.py``
    neighbours_start: Index  # its neighbours are ``state.neighbours[start:end]``
    neighbours_end: Index
    boundaries_start: Index  # and the bodies near it are ``state.boundaries[start:end]``
    boundaries_end: Index
    anisotropy: Deviator  # how much its gradients are scaled in each direction: see ``shear.py``
    shear_stress: Deviator  # how uneven its pressure forces are, as a fraction of the pressure
    near_walls: int  # bit k is set if a wall across axis k is within the support radius
    wall_offset: AnyVector  # along each axis, from the nearer of the two walls to the particle (m)
    acceleration: AnyVector  # from external forces, apart from gravity and drag (m/s²)
    drag: float  # the rate at which external forces slow it (1/s)
    position_at_search: AnyVector  # where it was at the last neighbour search
    previous_position: AnyVector  # where it was before it last moved
    clearance: float  # no rigid body was nearer than this as the substep began (m)


class Neighbour(Record):
    """Another particle within the support radius, as one particle sees it."""

    gradient: AnyVector  # Gⱼ, with the reflected gradients of its mirror images added in
    gradient_scale: float  # V W′(r)/r (1/m²). Times xᵢ − xⱼ, it gives Gⱼ without the images.
    index: Index  # in ``state.particles``
    padding: Index  # it keeps the next record's floats aligned in memory


class Boundary(Record):
    """The surface of a body's convex part within the support radius, as one particle sees it."""

    body: int  # its index in ``state.bodies``
    part: int  # the row of that part in the table of all the bodies' parts
    gradient: AnyVector  # that of the density which the body adds
    lever: Spin  # arm × gradient, where the arm runs from the body's centre to the particle
    normal: AnyVector  # out of the body, towards the particle
    distance: float  # from the surface to the particle (m)


class CoupledBody(Record):
    """The fluid's working copy of a rigid body, its original: see ``coupling.py``."""

    velocity: AnyVector  # m/s
    spin: Spin  # its angular velocity (rad/s)
    inverse_mass: float  # 1/kg
    inverse_inertia: InverseInertia  # in the world's frame
    position: AnyVector
    rotation: Rotation
    start_position: AnyVector  # as the substep began
    start_rotation: Rotation
    first_part: int  # its rows in the table of all the bodies' convex parts
    last_part: int
    bounding_radius: float  # no point of it is farther than this from its centre (m)
    lever_radius: float  # the same, less the roundness that turning does not move (m)
    slot: int  # the index of the original among the world's records
    fluid_impulse: AnyVector  # what the fluid has given it since ``uplift`` was last found (N·s)
    uplift: AnyVector  # the force of water that seeps under it (N): see ``uplift.py``


class DensitySample(Record):
    """One row of the density map: see ``boundaries.py``."""

    density: float  # what a body at this distance adds to a particle's ρ/ρ₀
    slope: float  # its derivative by the distance, in 1/spacings


class Parameters(NamedTuple):
    """The numbers that hold throughout a step."""

    spacing: float  # between particles at rest (m)
    self_density: float  # what each particle adds to its own ρ/ρ₀
    mass: float  # of one particle (kg)
    viscosity: float  # ν (m²/s)
    sound_speed: float  # c (m/s), or 0 for the incompressible method
    tolerance: float  # the mean compression, ρ/ρ₀ − 1, that the incompressible method may leave
    relaxation_rate: float  # of shear stress (1/s), or 0 if no particle has any anisotropy
    relaxing: bool  # is a body sinking or rising? If not, the anisotropy only fades.
    size: AnyVector  # of the tank (m)
    gravity: AnyVector  # m/s²


class State(NamedTuple):
    """All that a substep works on."""

    parameters: Parameters
    particles: Records[Particle]
    pairs: np.ndarray  # each row has the indices of two particles that may be neighbours
    neighbours: Records[Neighbour]
    boundaries: Records[Boundary]
    bodies: Records[CoupledBody]
    density_map: Records[DensitySample]


@helper
def append_neighbour(state: State, particle: Particle, index: int) -> Neighbour:
    """Put a blank record for the particle with this index at the end of a particle's list."""
    neighbour = state.neighbours[particle.neighbours_end]
    neighbour.index = index
    neighbour.gradient = particle.position * 0.0
    particle.neighbours_end += 1
    return neighbour
