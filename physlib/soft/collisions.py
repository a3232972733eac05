"""How nodes meet fixed obstacles in a substep of h seconds.

The substep first moves each node as if nothing were there. Then the node is followed along that
move, and is stopped at the first surface in its way, where it slides with Coulomb friction. Each
node counts as a small ball, and a *gap* is the distance from that ball to a surface. A node is
kept a *skin* away from surfaces, which is a little more than rounding can lose.

A ``Flight`` is a ball's position, velocity, acceleration, radius and time of travel.
``collide_and_slide`` follows one past any number of surfaces, and says where it ends. A ``Hit``
holds an obstacle's number, a time that is not used here, and the normal and the gap.
"""

from physlib.compiling import helper
from physlib.compiling.records import Records
from physlib.geometry.collide_and_slide import ROUNDING, Flight, Hit, collide_and_slide, skin_for
from physlib.geometry.obstacles import Obstacles
from physlib.geometry.surfaces import FAR, gap_to_box, surface_of_part
from physlib.impacts import bounce, friction_kick
from physlib.soft.nodes import Node, kick_and_drift
from physlib.vectors import AnyVector, length

PRECISION = 1e-12  # the relative error of a position, after all the corrections of one substep


@helper
def two_nearest(obstacles: Obstacles, point: AnyVector, radius: float) -> tuple[Hit, float]:
    """The nearest obstacle to a node, and a gap (m) that all the others are beyond."""
    nearest = Hit(-1, 0.0, point.up(), FAR)  # none has been found yet
    next_gap = FAR
    number = 0
    while number < len(obstacles.shapes):
        shape = obstacles.shapes[number]
        gap = gap_to_box(shape.group_low, shape.group_high, point) - radius
        if gap >= nearest.gap:  # one bounding box rules out a whole group of a terrain's parts
            next_gap = min(next_gap, gap)
            number = shape.group_end
            continue
        gap = gap_to_box(shape.low, shape.high, point) - radius
        if gap < nearest.gap:  # its own bounding box is not far enough to rule it out
            surface = surface_of_part(obstacles, number, point)
            gap = surface.distance - radius
            if gap < nearest.gap:
                runner_up = nearest.gap
                nearest = Hit(number, 0.0, surface.normal, gap)
                gap = runner_up
        next_gap = min(next_gap, gap)
        number += 1
    return nearest, next_gap


@helper
def slide(node: Node, normal: AnyVector, gap: float, friction: float, h: float) -> None:
    """Stop a node at a plane that was ``gap`` (m) away as the substep began, with friction."""
    closing_speed = -node.velocity.dot(normal)
    depth = closing_speed * h - gap
    if depth > 0:
        # Both impulses are for each kilogram, and so are changes of velocity (m/s).
        normal_impulse = min(max(closing_speed, 0.0), depth / h)
        # This is Coulomb friction alone: the 1.0 says that damping takes none of the sliding.
        friction_impulse = friction_kick(node.velocity, normal, normal_impulse, friction, 1.0)
        node.position += normal * depth + friction_impulse * h
        node.velocity += normal * normal_impulse + friction_impulse


@helper
def collide_nodes(nodes: Records[Node], obstacles: Obstacles, radius: float, h: float) -> None:
    """Follow each node along its last move, and stop it at whatever is in the way.

    Most nodes are far from everything, or are sliding on one surface. Those two cases are quick,
    and only the rest need the full search of ``collide_and_slide``.
    """
    if len(obstacles.shapes) == 0:
        return
    for node in nodes:
        travel = length(node.velocity) * h
        node.clearance -= travel
        if node.clearance > 0 or node.inverse_mass == 0:
            continue
        start = node.position - node.velocity * h
        nearest, next_gap = two_nearest(obstacles, start, radius)
        node.clearance = nearest.gap - travel
        if node.clearance > 0:
            continue
        flight = Flight(start, node.velocity, start * 0.0, radius, h)
        skin = skin_for(obstacles, flight, PRECISION, ROUNDING)
        lift = skin - nearest.gap  # how far it must move out to be one skin from the surface
        # If the gap is small beside the move, it began on the surface, which counts as a plane.
        if nearest.gap < travel / 10 + 2 * skin:
            friction = obstacles.shapes[nearest.number].material.friction
            slide(node, nearest.normal, -lift, friction, h)
            if next_gap > travel + abs(lift) + 2 * skin:  # and could get to no other
                continue
        flight = Flight(start, node.velocity, start * 0.0, radius, h)
        landing = collide_and_slide(obstacles, flight, skin)
        node.position = landing.position
        node.velocity = landing.velocity


@helper
def last_half_kick(nodes: Records[Node], obstacles: Obstacles, radius: float, h: float) -> None:
    """Velocity Verlet's closing half kick, which must not send a node into what it rests on."""
    kick_and_drift(nodes, h / 2, 0.0)
    if len(obstacles.shapes) == 0:
        return
    for node in nodes:
        if node.clearance > 0 or node.inverse_mass == 0:
            continue
        no_acceleration = node.velocity * 0.0
        nearest, next_gap = two_nearest(obstacles, node.position, radius)
        flight = Flight(node.position, node.velocity, no_acceleration, radius, h)
        skin = skin_for(obstacles, flight, PRECISION, ROUNDING)
        if nearest.gap < 4 * skin:  # within a few skins, it counts as touching
            material = obstacles.shapes[nearest.number].material
            node.velocity = bounce(node.velocity, nearest.normal, material)
        if next_gap < 4 * skin:  # it is in a corner
            flight = Flight(node.position, node.velocity, no_acceleration, radius, h / 2)
            node.velocity = collide_and_slide(obstacles, flight, skin).velocity
