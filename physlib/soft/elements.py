"""Finite elements: from the nodes' positions to each element's stress, and back to forces.

An element is a triangle or a tetrahedron. Each of its corners has a *shape function*, which is 1 at
that corner and falls evenly to 0 on the opposite side. Its gradient g (1/m) is found once, from the
shape at rest. With the edges from corner 0 as the columns of D₀, the rows of D₀⁻¹ are the gradients
of corners 1, 2 and so on, and that of corner 0 is minus their sum. Then, in every substep:

1. The *deformation gradient* is F = Σ x gᵀ over the corners' positions x. That is F = D D₀⁻¹.
2. The material's energy density Ψ(F) gives the *first Piola-Kirchhoff stress*, P = ∂Ψ/∂F (Pa).
3. The element's energy is Ψ times its volume V at rest, so the force on a corner is −V P g (N).
4. The nodes move under those forces, for no longer than the quickest vibration allows.

Source: Sifakis and Barbič, "FEM Simulation of 3D Deformable Solids" (2012).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Index, Record, Records
from physlib.geometry.obstacles import Obstacles
from physlib.rotations import Rotation
from physlib.soft.collisions import collide_nodes, last_half_kick
from physlib.soft.matrices import Matrix
from physlib.soft.nodes import Node, kick_and_drift
from physlib.soft.polar import polar_rotation
from physlib.soft.substeps import stability_limit
from physlib.vectors import AnyVector

SAFETY = 0.85  # the fraction of the longest stable substep that is taken
BETWEEN_CRACKS = 8  # substeps: time for a crack to ease the stress around it

StressLaw = Callable[[Matrix], Matrix]  # P from F, as sympy derives it in ``materials.py``


class Element(Record):
    """One triangle or tetrahedron. If it is corotated, F and P are kept without the rotation."""

    volume: float  # m³, at rest
    omega_squared: float  # 1/s²: a bound on the angular frequency of its vibrations, squared
    deformation_gradient: Matrix  # F
    piola_stress: Matrix  # P, in Pa
    rotation: Rotation  # R, of the polar decomposition of F


class ElementCorner(Record):
    """One corner of one element."""

    node: Index
    gradient: AnyVector  # g, that of its shape function (1/m)


class Mesh(NamedTuple):
    """A solid, and what it can hit. ``corners`` lists those of each element in turn."""

    nodes: Records[Node]
    elements: Records[Element]
    corners: Records[ElementCorner]
    obstacles: Obstacles


class ElementSettings(NamedTuple):
    """The numbers that are the same for all the elements."""

    mu: float  # Lamé's constants (Pa)
    lam: float
    corotated: bool
    stiffens: bool  # whether the material gets stiffer as it is stretched
    rayleigh: bool  # which kind of damping it has: see ``stress_in``
    damping: float  # s: the damper's strength divided by the stiffness, like a spring's c/k
    velocity_lag: float  # s: how much older the nodes' velocities are than their positions
    longest_substep: float  # s
    strength: float  # Pa, and infinite if it never cracks
    radius: float  # m: how far each node keeps from the obstacles
    most_substeps: int  # in one call, so that the run can be interrupted


@helper
def deformation_of(element: Element, mesh: Mesh, first_corner: int) -> tuple[Matrix, Matrix]:
    """The deformation gradient F = Σ x gᵀ, and its rate of change Ḟ = Σ v gᵀ (1/s)."""
    F = element.deformation_gradient.cleared()  # a matrix of zeros, 2 × 2 or 3 × 3
    F_rate = F
    for k in range(len(F) + 1):
        corner = mesh.corners[first_corner + k]
        node = mesh.nodes[corner.node]
        F = F.plus_outer(node.position, corner.gradient)
        F_rate = F_rate.plus_outer(node.velocity, corner.gradient)
    return F, F_rate


@helper
def viscous_stress(F: Matrix, F_rate: Matrix, settings: ElementSettings) -> Matrix:
    """The stress (Pa) of a damper that never slows a spin: damping × F (2μĠ + λ (tr Ġ) I)/s².

    The bracket is Hooke's law, applied to the rate of Green's strain G = ½(FᵀF − I), which no
    rotation changes. That rate is Ġ = ½(FᵀḞ + ḞᵀF). The F in front makes it a first
    Piola-Kirchhoff stress. s estimates the factor by which the element is stretched, and is 1 at
    rest.
    """
    F_then = F.plus(F_rate * -settings.velocity_lag)  # at the moment that the velocities are for
    A = F_then.transposed().product(F_rate)  # FᵀḞ, so that 2Ġ = A + Aᵀ and tr Ġ = tr A
    shearing = F.product(A.plus(A.transposed()) * settings.mu)
    swelling = F * (settings.lam * A.trace())
    # The damping would grow as s², and shorten the stable step. So divide that out.
    stretch_squared = max(F.sum_of_squares() - len(F) + 1, 1.0)
    return shearing.plus(swelling) * (settings.damping / stretch_squared)


@helper
def stress_in(
    element: Element, F: Matrix, F_rate: Matrix, stress_law: StressLaw, settings: ElementSettings
) -> Matrix:
    """The first Piola-Kirchhoff stress P (Pa), with damping. The element keeps a note of F and P.

    A corotated material takes the rotation R out first, so that P = R P_linear(RᵀF).
    Rayleigh damping takes the stress a moment ahead, at F + damping × Ḟ, just as a spring's
    k C + c Ċ is k (C + (c/k) Ċ). That costs next to nothing, but slows a spin. Without it,
    ``viscous_stress`` does the damping.
    """
    F_local = F.plus(F_rate * settings.damping) if settings.rayleigh else F
    if settings.corotated:
        element.rotation = polar_rotation(F_local, element.rotation)
        F_local = F_local.rotated_by(element.rotation.inverse())
    P = stress_law(F_local)
    element.deformation_gradient = F_local
    element.piola_stress = P
    if settings.corotated:
        P = P.rotated_by(element.rotation)
    if settings.damping > 0 and not settings.rayleigh:
        P = P.plus(viscous_stress(F, F_rate, settings))
    return P


@helper
def stiffening(F: Matrix) -> float:
    """About how many times as stiff as at rest a stretched rubber is.

    Its energy holds (det F)², whose stiffness grows as the stretch to the power 2 in 2D, 4 in 3D.
    """
    stretch_squared = max(F.sum_of_squares() / len(F), 1.0)
    return stretch_squared if len(F) == 2 else stretch_squared * stretch_squared


@helper
def add_element_forces(
    stress_law: StressLaw, mesh: Mesh, settings: ElementSettings
) -> tuple[float, float]:
    """Add the force −V P g to each corner's node.

    Returns a bound on the quickest vibration's ω² (1/s²), and the size of the largest P (Pa),
    which is the root of the sum of its entries' squares.
    """
    omega_squared = 0.0
    stress_squared = 0.0
    for e, element in enumerate(mesh.elements):
        corner_count = len(element.piola_stress) + 1  # a matrix's length is 2 in 2D, and 3 in 3D
        first_corner = e * corner_count
        F, F_rate = deformation_of(element, mesh, first_corner)
        P = stress_in(element, F, F_rate, stress_law, settings)
        for k in range(corner_count):
            corner = mesh.corners[first_corner + k]
            mesh.nodes[corner.node].force -= P.times(corner.gradient) * element.volume
        factor = stiffening(F) if settings.stiffens else 1.0
        omega_squared = max(omega_squared, element.omega_squared * factor)
        stress_squared = max(stress_squared, P.sum_of_squares())
    return omega_squared, math.sqrt(stress_squared)


@helper
def stable_step(omega_squared: float, damping: float) -> float:
    """A safe substep (s) for a vibration of this ω², whose damping rate is γ = damping × ω²."""
    return stability_limit(omega_squared, damping * omega_squared, SAFETY)


@helper
def advance(
    stress_law: StressLaw, mesh: Mesh, settings: ElementSettings, time_left: float, fixed_h: float
) -> float:
    """Take explicit substeps, and return the time (s) that is still left, or NaN if it blew up.

    They are velocity Verlet, each as long as is stable. If ``fixed_h`` (s) is not zero, they are
    symplectic Euler steps of that length. It stops early when something may have cracked.
    With no time left, it only works out the forces.
    """
    for node in mesh.nodes:
        node.force = node.velocity * 0.0
    h = 0.0
    for substep in range(settings.most_substeps + 1):
        omega_squared, largest_stress = add_element_forces(stress_law, mesh, settings)
        may_crack = largest_stress > settings.strength and substep >= BETWEEN_CRACKS
        if time_left == 0 or may_crack or substep == settings.most_substeps:
            break
        if not largest_stress < math.inf or omega_squared > 1e30:  # it has blown up
            return math.nan
        longest = fixed_h or min(
            stable_step(omega_squared, settings.damping), settings.longest_substep
        )
        last_h = h
        # Cut the time into equal parts. The 1e-6 stops rounding from adding one more.
        h = time_left / max(math.ceil(time_left / longest - 1e-6), 1)
        # Verlet's half kick that ends the last substep is joined to the half that begins this one.
        kick = h if fixed_h else (last_h + h) / 2
        kick_and_drift(mesh.nodes, kick, h)
        collide_nodes(mesh.nodes, mesh.obstacles, settings.radius, h)
        time_left -= h
    if h > 0 and not fixed_h:
        last_half_kick(mesh.nodes, mesh.obstacles, settings.radius, h)
    return time_left


@lean_kernel
def present_stable_step(elements: Records[Element], stiffens: bool, damping: float) -> float:
    """A safe substep (s) for the elements, stretched as they were when the forces were found."""
    omega_squared = 0.0
    for element in elements:
        factor = stiffening(element.deformation_gradient) if stiffens else 1.0
        omega_squared = max(omega_squared, element.omega_squared * factor)
    return stable_step(omega_squared, damping)
