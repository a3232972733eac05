"""The nodes of a soft body, and how they move in one substep.

A *node* is a point with mass. Springs or finite elements add their forces to the nodes, and then
each node moves as any other particle does. A *pinned* node has an inverse mass of zero, so that no
force changes its velocity. Drag slows a node of mass m with the force −b v, where b is in N·s/m.
Each step, which is usually one frame, is cut into *substeps* of h seconds.
"""

from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Record, Records
from physlib.vectors import AnyVector


class Node(Record):
    """What the solvers know of one node."""

    position: AnyVector  # m
    velocity: AnyVector  # m/s
    force: AnyVector  # N, from the body's own springs or elements, in this substep
    inverse_mass: float  # 1/kg, and 0 if it is pinned
    inverse_mass_with_drag: float  # 1/(m + b h): within a substep, drag acts as extra mass
    clearance: float  # m: how far it can still go before it could meet an obstacle
    acceleration: AnyVector  # m/s², from gravity and other outside forces, for the whole step
    drag: float  # b/m, in 1/s. It adds the acceleration −drag × velocity.
    wind_drag: float  # the same, but only along the ``normal``, and relative to the ``wind``
    normal: AnyVector  # the unit vector at right angles to the cloth here
    wind: AnyVector  # m/s, the air's velocity here


@helper
def kick_and_drift(nodes: Records[Node], kick: float, drift: float) -> None:
    """Let the forces change each velocity for ``kick`` seconds, and then coast for ``drift``.

    With the two equal, this is a step of symplectic Euler. If a series of such steps begins and
    ends with half a kick, it is velocity Verlet. Drag takes a backward Euler step,
    v′ = v/(1 + drag × kick), which is stable however strong the drag is.
    """
    for node in nodes:
        velocity = node.velocity + (node.acceleration + node.force * node.inverse_mass) * kick
        drag_factor = 1 / (1 + node.drag * kick) if node.drag > 0 else 1.0
        velocity = velocity * drag_factor
        node.inverse_mass_with_drag = node.inverse_mass * drag_factor
        if node.wind_drag > 0:  # the same backward Euler step, but along the normal alone
            airspeed = node.normal.dot(velocity - node.wind)
            speed_lost = airspeed * node.wind_drag * kick / (1 + node.wind_drag * kick)
            velocity -= node.normal * speed_lost
        node.velocity = velocity
        node.force = velocity * 0.0  # a zero vector, for the next substep to add to
        node.position += velocity * drift


@lean_kernel
def kick_alone(nodes: Records[Node], h: float) -> None:
    """Let the forces change each velocity for h seconds, and leave the nodes where they are."""
    kick_and_drift(nodes, h, 0.0)
