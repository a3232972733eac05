"""Two-way coupling: a rigid body moves the fluid, and the fluid moves the body.

The bodies live in an ordinary ``rigid.World``, which takes a step for each of the fluid's substeps.
The fluid works on a copy of each body, and in each substep of h seconds:

1. ``find_boundaries`` brings the copies up to date, and lists the bodies near each particle.
2. The fluid takes its substep. Its pressure and viscosity change the velocities of the copies.
3. ``apply_fluid_forces`` turns those changes into a force and a torque on each original.
4. The world takes its step, with its contacts and joints.
5. ``resolve_collisions`` stops any particle that has run into a body even so (``collisions.py``).

There is no formula for buoyancy in this. It comes from the greater pressure on a body's underside.

``parts`` holds each body's convex parts, in its own frame. A compound or a terrain has many.
``originals`` holds the world's own records of the bodies.

Source: Akinci et al. (2012).
"""

from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Records
from physlib.fluid.collisions import collide_with_bodies, depenetrate, seen_from, signed_distance
from physlib.fluid.smoothing import SUPPORT
from physlib.fluid.state import CoupledBody, Particle, State
from physlib.geometry.obstacles import Obstacles
from physlib.geometry.surfaces import next_near
from physlib.rigid.state import DYNAMIC, BodyState
from physlib.vectors import Vector


@lean_kernel
def find_boundaries(
    state: State, parts: Obstacles, originals: Records[BodyState], h: float
) -> tuple[int, bool]:
    """Copy the bodies, and list those that are near each particle.

    Returns the length of all the lists together, and whether any particle had to be moved.
    """
    for body in state.bodies:
        original = originals[body.slot]
        copy_pose(original, body)
        body.start_position = body.position
        body.start_rotation = body.rotation
        # The particles feel gravity before they feel pressure, so the body must do so too.
        body.velocity = free_velocity(original, state.parameters.gravity, h)
        body.spin = original.spin
        body.inverse_mass = original.inverse_mass
        body.inverse_inertia = original.local_inverse_inertia.rotated(original.rotation)
    count = 0
    moved = False
    for particle in state.particles:
        particle.boundaries_start = count
        list_near_bodies(state, parts, particle)
        if particle.clearance <= 0:  # it is inside a body
            depenetrate(state, parts, particle)  # move it to a free point nearby
            list_near_bodies(state, parts, particle)
            moved = True
        count = int(particle.boundaries_end)
    return count, moved


@helper
def copy_pose(original: BodyState, body: CoupledBody) -> None:
    """Give a copy its original's position and rotation."""
    body.position = original.position
    body.rotation = original.rotation


@helper
def free_velocity(original: BodyState, gravity: Vector, h: float) -> Vector:
    """The velocity that a body would have after a substep with no fluid, v + (g + F/M) h."""
    if original.kind != DYNAMIC:
        return original.velocity
    return original.velocity + (gravity + original.force * original.inverse_mass) * h


@helper
def list_near_bodies(state: State, parts: Obstacles, particle: Particle) -> None:
    """Fill in a ``Boundary`` for each convex part within the support radius of a particle."""
    support_radius = SUPPORT * state.parameters.spacing
    end = int(particle.boundaries_start)
    particle.clearance = support_radius
    for index, body in enumerate(state.bodies):
        arm = particle.position - body.position
        if arm.dot(arm) > (body.bounding_radius + support_radius) ** 2:
            continue
        local = seen_from(body, particle.position)
        part = next_near(parts, body.first_part, body.last_part, local, support_radius)
        while part < body.last_part:
            normal, distance = signed_distance(parts, body, part, particle.position)
            if distance < support_radius:
                if end < len(state.boundaries):  # or else the caller makes room, and asks again
                    boundary = state.boundaries[end]
                    boundary.body = index
                    boundary.part = part
                    boundary.normal = normal
                    boundary.distance = distance
                particle.clearance = min(particle.clearance, distance)
                end += 1
            part = next_near(parts, part + 1, body.last_part, local, support_radius)
    particle.boundaries_end = end


@lean_kernel
def apply_fluid_forces(state: State, originals: Records[BodyState], h: float) -> None:
    """Give each original the force M Δv/h and the torque I Δω/h that the fluid gave its copy."""
    for body in state.bodies:
        original = originals[body.slot]
        if original.kind == DYNAMIC:
            without_fluid = free_velocity(original, state.parameters.gravity, h)
            impulse = (body.velocity - without_fluid) / body.inverse_mass
            angular_impulse = body.inverse_inertia.momentum_from(body.spin - original.spin)
            original.force += impulse / h
            original.torque += angular_impulse * (1 / h)
            body.fluid_impulse += impulse  # only ``uplift.py`` needs this


@lean_kernel
def resolve_collisions(state: State, parts: Obstacles, originals: Records[BodyState]) -> float:
    """Collide the particles with the bodies, as those are after the world's step.

    Returns the largest displacement (m) of any particle near a body, since the neighbour search.
    """
    for body in state.bodies:
        original = originals[body.slot]
        copy_pose(original, body)
        body.velocity = original.velocity
        body.spin = original.spin
    displacement = collide_with_bodies(state, parts)
    for body in state.bodies:  # the collisions gave impulses to the copies, so pass those on
        original = originals[body.slot]
        original.velocity = body.velocity
        original.spin = body.spin
    return displacement
