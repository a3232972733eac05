"""Two ways to step a network of springs: by their forces, and as constraints (XPBD).

A spring joins the nodes a and b. Its *stretch* is C = |x_b − x_a| − ℓ, where ℓ is its rest length.
With the stiffness k (N/m) and the damping c (N·s/m), its tension is T = k C + c dC/dt.

A substep of h seconds goes in one of two ways.

- By forces: add each spring's tension to its two nodes, and then move the nodes. This is exact in
  the stiffness, but is stable only if h is short enough (``substeps.py``).
- By extended position-based dynamics (XPBD): let the nodes fly freely, and then treat each spring
  as a constraint, moving its ends until Hooke's law holds. This is stable for any h.

Either way, the nodes then collide with the obstacles, and overstretched springs tear.

Source: Macklin, Müller and Chentanez, "XPBD" (2016); Macklin et al., "Small Steps" (2019).
"""

import math
from typing import NamedTuple

import numpy as np

from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Index, Record, Records
from physlib.geometry.obstacles import Obstacles
from physlib.soft.collisions import collide_nodes, last_half_kick
from physlib.soft.nodes import Node, kick_and_drift
from physlib.vectors import AnyVector, length

METHODS = "springs", "xpbd", "pbd"
SPRINGS, XPBD, PBD = range(3)


class Spring(Record):
    """A spring and a damper, side by side between the nodes with the indices ``a`` and ``b``."""

    a: Index
    b: Index
    rest_length: float  # m
    stiffness: float  # N/m
    damping: float  # N·s/m


class SpringSettings(NamedTuple):
    """How to step a network, and the two arrays in which the solver keeps its notes."""

    method: int  # SPRINGS, XPBD or PBD
    verlet: bool  # whether forces step by velocity Verlet, or else by symplectic Euler
    iterations: int  # how often XPBD and PBD visit each spring in a substep
    tear_strain: float  # infinite if nothing tears
    radius: float  # m: how far each node keeps from the obstacles
    obstacles: Obstacles
    torn_at: np.ndarray  # s, for each spring. It is infinite until the spring tears.
    multipliers: np.ndarray  # λ for each spring, so far in this substep


@helper
def add_spring_forces(nodes: Records[Node], springs: Records[Spring]) -> None:
    """Pull the two ends of each spring together with its tension, T = k C + c dC/dt (N)."""
    for spring in springs:
        a = nodes[spring.a]
        b = nodes[spring.b]
        offset = b.position - a.position
        distance_squared = offset.dot(offset)
        distance = math.sqrt(distance_squared)
        # The force is T × offset/distance. Taken as (T × distance) × offset/distance², it lets the
        # processor divide while it is still finding the root. The 1e-200 keeps off 0/0.
        elastic = spring.stiffness * (distance - spring.rest_length) * distance
        viscous = spring.damping * offset.dot(b.velocity - a.velocity)
        force = offset * ((elastic + viscous) * (1 / (distance_squared + 1e-200)))
        a.force += force
        b.force -= force


@helper
def displace(node: Node, displacement: AnyVector, h: float) -> None:
    """Move a node, and keep its velocity equal to its whole move in this substep, divided by h."""
    node.position += displacement
    node.velocity += displacement * (1 / h)


@helper
def solve_constraint(a: Node, b: Node, spring: Spring, multiplier: float, h: float) -> float:
    """Move a spring's two ends until Hooke's law holds. Returns Δλ, the multiplier's change.

    The Lagrange multiplier λ = −T h² is the pull that the spring has applied so far. A further Δλ
    moves each end by Δλ times its inverse mass. So C changes by w Δλ, where w is the sum of the two
    inverse masses, and dC/dt changes by w Δλ/h. Asking that λ + Δλ = −T h² after the move gives

        Δλ = −(T h² + λ)/(1 + w h (k h + c)).

    With no damper, divide above and below by k h². That leaves the paper's Δλ = −(C + α̃λ)/(w + α̃),
    in which α = 1/k is the compliance and α̃ = α/h². Our form also allows k = 0, for a torn spring.
    """
    offset = b.position - a.position
    w = a.inverse_mass_with_drag + b.inverse_mass_with_drag
    distance = length(offset)
    direction = offset * (1 / (distance + 1e-100))  # the 1e-100 keeps off 0/0
    stretch = distance - spring.rest_length
    stretch_rate = direction.dot(b.velocity - a.velocity)
    tension = spring.stiffness * stretch + spring.damping * stretch_rate
    residual = tension * h * h + multiplier
    change = -residual / (1 + w * h * (spring.stiffness * h + spring.damping))
    displace(a, direction * (-change * a.inverse_mass_with_drag), h)
    displace(b, direction * (change * b.inverse_mass_with_drag), h)
    return change


@helper
def solve_constraints(
    nodes: Records[Node], springs: Records[Spring], settings: SpringSettings, h: float
) -> None:
    """Solve the springs one at a time, each from where the last left the nodes (Gauss-Seidel).

    λ is zero as each substep begins, and XPBD carries it from one iteration to the next. Plain PBD
    forgets it, so that each iteration pulls afresh and makes the spring stiffer.
    """
    multipliers = settings.multipliers
    for iteration in range(settings.iterations):
        remembers = iteration > 0 and settings.method == XPBD
        for s, spring in enumerate(springs):
            multiplier = multipliers[s] if remembers else 0.0
            change = solve_constraint(nodes[spring.a], nodes[spring.b], spring, multiplier, h)
            multipliers[s] = multiplier + change


@helper
def tear(
    nodes: Records[Node],
    springs: Records[Spring],
    tear_strain: float,
    torn_at: np.ndarray,
    time: float,
) -> None:
    """A spring whose strain passes the tear strain never pulls again. Note when it tore (s)."""
    for s, spring in enumerate(springs):
        offset = nodes[spring.b].position - nodes[spring.a].position
        tear_length = spring.rest_length * (1 + tear_strain)
        if offset.dot(offset) > tear_length**2:
            spring.stiffness = 0.0
            spring.damping = 0.0
            torn_at[s] = min(torn_at[s], time)


@lean_kernel
def advance(
    nodes: Records[Node],
    springs: Records[Spring],
    settings: SpringSettings,
    time: float,
    h: float,
    substeps: int,
) -> None:
    """Take so many ``substeps`` of ``h`` seconds each, starting at this ``time`` (s)."""
    for substep in range(substeps):
        if settings.method == SPRINGS:
            add_spring_forces(nodes, springs)
            # Velocity Verlet opens with half a kick, and ``last_half_kick`` closes it.
            kick = h / 2 if settings.verlet and substep == 0 else h
            kick_and_drift(nodes, kick, h)
        else:
            kick_and_drift(nodes, h, h)  # the nodes fly freely, under the outside forces alone
            solve_constraints(nodes, springs, settings, h)
        collide_nodes(nodes, settings.obstacles, settings.radius, h)
        if settings.tear_strain < np.inf:
            now = time + (substep + 1) * h
            tear(nodes, springs, settings.tear_strain, settings.torn_at, now)
    if settings.verlet:
        add_spring_forces(nodes, springs)
        last_half_kick(nodes, settings.obstacles, settings.radius, h)


@lean_kernel
def kick_alone(
    nodes: Records[Node], springs: Records[Spring], settings: SpringSettings, time: float, h: float
) -> None:
    """One substep's change of the velocities, for a network that steps with rigid bodies."""
    if settings.tear_strain < np.inf:
        tear(nodes, springs, settings.tear_strain, settings.torn_at, time)
    if settings.method == SPRINGS:
        add_spring_forces(nodes, springs)
        kick_and_drift(nodes, h, 0.0)
    else:
        kick_and_drift(nodes, h, h)
        solve_constraints(nodes, springs, settings, h)
        for node in nodes:
            node.position -= node.velocity * h
