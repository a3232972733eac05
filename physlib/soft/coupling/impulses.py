"""The impulses between a soft body's nodes and the rigid bodies, by sequential impulses.

A contact acts at a point of a simplex, x = Σ wᵢ xᵢ, where the wᵢ are barycentric coordinates.
Node i takes the share wᵢ of the impulse P, and the body takes −P *at that same point*. So whatever
P is, momentum and angular momentum are both kept. The point's inverse mass is Σ wᵢ²/mᵢ.

Contacts are speculative: the two may close their gap in this substep, and no more. They do not
bounce, since it is the soft body's own springs that throw a ball back.
"""

import math

import numpy as np

from physlib.compiling import announced, helper, uncounted_kernel
from physlib.compiling.records import Records
from physlib.effective_mass import angular_term, inverse_effective_mass
from physlib.geometry.proxies import ShapeTables
from physlib.soft.coupling.bodies import apply_impulse, resisted_acceleration, velocity_at
from physlib.soft.coupling.features import Corners, mixed, nearest
from physlib.soft.coupling.state import BodyCopy, Contact, Neighbour, Pin
from physlib.soft.nodes import Node
from physlib.vectors import AnyVector, length

MAX_ITERATIONS = 30
TOLERANCE = 1e-3  # the iterations end at a change of this fraction of the largest impulse
RECOVERY = 0.2  # the fraction of an overlap that is taken away in a substep
GENTLE = 0.05  # but no faster than this fraction of the speeds that the scene has anyway
LEAST_LEVERAGE = 0.05  # nearer than this to a fixed pin, a simplex cannot dodge a driven body
LAG = 0.002  # how far a copy may stray from its body in a substep, as a fraction of the detail


@helper
def relative_velocity(nodes: Records[Node], copy: BodyCopy, contact: Contact) -> AnyVector:
    """That of the simplex's point, as seen from the body's (m/s)."""
    velocities = nodes[contact.a].velocity, nodes[contact.b].velocity, nodes[contact.c].velocity
    return mixed(velocities, contact.weights) - velocity_at(copy, contact.arm)


@helper
def exchange(nodes: Records[Node], copy: BodyCopy, contact: Contact, impulse: AnyVector) -> None:
    """Give an impulse (N·s) to the simplex, and the opposite one to the body."""
    for k, index in enumerate((contact.a, contact.b, contact.c)):
        node = nodes[index]
        node.velocity += impulse * (contact.weights[k] * node.inverse_mass_with_drag)
    apply_impulse(copy, contact.arm, -impulse)


@helper
def set_masses(nodes: Records[Node], copy: BodyCopy, contact: Contact) -> bool:
    """Find a contact's effective masses. Returns whether an impulse could move either side."""
    inverse_mass = copy.inverse_mass
    leverage = 0.0
    for k, index in enumerate((contact.a, contact.b, contact.c)):
        inverse_mass += contact.weights[k] ** 2 * nodes[index].inverse_mass_with_drag
        leverage += contact.weights[k] if nodes[index].inverse_mass > 0 else 0.0
    along_normal = angular_term(copy.inverse_inertia, contact.arm.moment(contact.normal))
    along_surface = -along_normal  # summed over its directions, so that no impulse overshoots
    for axis in contact.arm.axes():
        along_surface += angular_term(copy.inverse_inertia, contact.arm.moment(axis))
    contact.effective_mass = 1 / (inverse_mass + along_normal)
    contact.tangent_mass = 1 / (inverse_mass + along_surface)
    return copy.inverse_mass > 0 or leverage > LEAST_LEVERAGE


@helper
def least_speed(contact: Contact, gap: float, gentle_speed: float, h: float) -> float:
    """The speed (m/s) at which a pair must part, for this gap (m).

    An overlap is eased out gently, so that it adds no energy to speak of. But a body that lies on
    a floor will not give way as its copy does, and the simplex must make up for that.
    """
    if gap >= 0:
        return -gap / h
    depth_rate = -gap / h
    held_back = max(contact.unseen_velocity.dot(contact.normal), 0.0)
    return min(RECOVERY * depth_rate, gentle_speed) + min(held_back, (1 - RECOVERY) * depth_rate)


@helper
def seen_by(copy: BodyCopy, points: Corners) -> Corners:
    """Three points of the world, in a body's axes."""
    to_body = copy.rotation.inverse()
    a, b, c = points
    origin = copy.position
    return to_body.rotate(a - origin), to_body.rotate(b - origin), to_body.rotate(c - origin)


@helper
def prepare_contact(
    nodes: Records[Node],
    copy: BodyCopy,
    neighbour: Neighbour,
    tables: ShapeTables,
    contact: Contact,
    gravity: float,
    h: float,
) -> bool:
    """Measure a contact. Returns whether it may need an impulse in this substep."""
    a, b, c = nodes[contact.a], nodes[contact.b], nodes[contact.c]
    points = a.position, b.position, c.position
    own_speed = length(a.velocity - velocity_at(copy, a.position - copy.position))
    within = 1.2 * neighbour.thickness + (neighbour.speed + own_speed) * h
    found = nearest(tables, contact, seen_by(copy, points), within)
    if found.distance > within:
        return False
    contact.weights = found.weights
    contact.normal = copy.rotation.rotate(found.normal)
    contact.arm = mixed(points, found.weights) - copy.position
    contact.unseen_velocity = (copy.reaction + copy.angular_reaction.cross(contact.arm)) * h
    speed = length(relative_velocity(nodes, copy, contact))
    gentle_speed = GENTLE * (math.sqrt(gravity * neighbour.detail) + speed)
    gap = found.distance - neighbour.thickness
    contact.least_speed = least_speed(contact, gap, gentle_speed, h)
    return set_masses(nodes, copy, contact)


@helper
def prepare_pin(node: Node, copy: BodyCopy, pin: Pin, h: float) -> None:
    """Aim the node at where its anchor will be a substep later, round the curve of its path."""
    pin.arm = node.position - copy.position
    next_anchor = copy.rotation.turned(copy.spin * h).rotate(pin.anchor)
    pin.bias = (next_anchor - pin.arm) * (1 / h) - copy.spin.cross(pin.arm)


@announced("the contacts between soft and rigid bodies")
@uncounted_kernel
def prepare(
    nodes: Records[Node],
    copies: Records[BodyCopy],
    neighbours: Records[Neighbour],
    tables: ShapeTables,
    contacts: Records[Contact],
    pins: Records[Pin],
    active: np.ndarray,
    gravity: float,
    h: float,
) -> int:
    """List the ``active`` contacts, and warm start them. Returns how many there are."""
    for pin in pins:
        prepare_pin(nodes[pin.node], copies[pin.slot], pin, h)
    count = 0
    for number, contact in enumerate(contacts):
        slot = contact.slot
        if prepare_contact(nodes, copies[slot], neighbours[slot], tables, contact, gravity, h):
            active[count] = number
            count += 1
        else:
            contact.normal_force = 0.0
            contact.friction_force *= 0.0
    for number in active[:count]:
        contact = contacts[number]
        contact.friction_force -= contact.normal * contact.normal.dot(contact.friction_force)
        force = contact.normal * contact.normal_force + contact.friction_force
        exchange(nodes, copies[contact.slot], contact, force * h)
    return count


@helper
def solve_pin(node: Node, copy: BodyCopy, pin: Pin) -> float:
    """Make a node move with its anchor, an axis at a time. Returns the largest impulse (N·s)."""
    largest = 0.0
    for axis in pin.arm.axes():
        error = (node.velocity - velocity_at(copy, pin.arm) - pin.bias).dot(axis)
        inverse_mass = node.inverse_mass_with_drag + copy.inverse_mass
        lever = pin.arm.moment(axis)
        impulse = -error / inverse_effective_mass(inverse_mass, copy.inverse_inertia, lever)
        node.velocity += axis * (impulse * node.inverse_mass_with_drag)
        apply_impulse(copy, pin.arm, axis * -impulse)
        largest = max(largest, abs(impulse))
    return largest


@helper
def solve_contact(nodes: Records[Node], copy: BodyCopy, contact: Contact, h: float) -> float:
    """The normal impulse, and then Coulomb's friction. Returns the size of the change (N·s)."""
    normal = contact.normal
    shortfall = contact.least_speed - relative_velocity(nodes, copy, contact).dot(normal)
    normal_force = max(contact.normal_force + contact.effective_mass * shortfall / h, 0.0)
    if normal_force == 0 and contact.normal_force == 0:
        return 0.0
    normal_impulse = (normal_force - contact.normal_force) * h
    contact.normal_force = normal_force
    exchange(nodes, copy, contact, normal * normal_impulse)

    slip = relative_velocity(nodes, copy, contact) - contact.unseen_velocity
    slip -= normal * normal.dot(slip)
    friction_force = contact.friction_force - slip * (contact.tangent_mass / h)
    limit = copy.friction * normal_force
    size = length(friction_force)
    if size > limit:
        friction_force = friction_force * (limit / size)
    friction_impulse = (friction_force - contact.friction_force) * h
    contact.friction_force = friction_force
    exchange(nodes, copy, contact, friction_impulse)
    return abs(normal_impulse) + length(friction_impulse)


@uncounted_kernel
def solve(
    nodes: Records[Node],
    copies: Records[BodyCopy],
    contacts: Records[Contact],
    pins: Records[Pin],
    active: np.ndarray,
    h: float,
) -> None:
    """Solve each pin and each active contact in turn, until the impulses stop changing."""
    largest = 0.0
    for _ in range(MAX_ITERATIONS):
        change = 0.0
        for pin in pins:
            change = max(change, solve_pin(nodes[pin.node], copies[pin.slot], pin))
        for number in active:
            contact = contacts[number]
            change = max(change, solve_contact(nodes, copies[contact.slot], contact, h))
            largest = max(largest, contact.normal_force * h)
        largest = max(largest, change)
        if change <= TOLERANCE * largest:
            break


@uncounted_kernel
def rate_for_loads(copies: Records[BodyCopy], neighbours: Records[Neighbour], h: float) -> float:
    """The substeps a second that keep each body's copy close to it.

    A copy gives way to a push that a floor or a joint then resists, and so strays by a h², where a
    is the acceleration that was resisted. It is large for a light plank under a heavy jelly.
    """
    rate_squared = 0.0
    for slot, neighbour in enumerate(neighbours):
        if copies[slot].inverse_mass > 0:
            resisted = resisted_acceleration(copies[slot], neighbour.radius, h)
            rate_squared = max(rate_squared, resisted / (LAG * neighbour.detail))
    return math.sqrt(rate_squared)
