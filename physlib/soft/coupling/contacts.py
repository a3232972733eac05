"""One contact between a soft body and a rigid one: how it is measured, and how it is solved.

A contact acts at a point of a simplex, x = Σ wᵢ xᵢ, where the wᵢ are barycentric coordinates.
Node i takes the share wᵢ of the impulse P, and the body takes −P *at that same point*. So whatever
P is, momentum and angular momentum are both kept. The point's inverse mass is Σ wᵢ²/mᵢ.

Contacts are speculative: the two may close their gap in this substep, and no more. They do not
bounce, since it is the soft body's own springs that throw a ball back.
"""

import math

from physlib.compiling import helper
from physlib.compiling.records import Records
from physlib.effective_mass import angular_term
from physlib.geometry.proxies import ShapeTables
from physlib.soft.coupling.bodies import apply_impulse, velocity_at
from physlib.soft.coupling.features import (
    TILT,
    Corners,
    mixed,
    nearest,
    nearest_anywhere,
    nearest_points,
)
from physlib.soft.coupling.state import EDGE, SKIN, VERTEX, WHOLE, BodyCopy, Contact, Neighbour
from physlib.soft.nodes import Node
from physlib.vectors import AnyVector, length

TOLERANCE = 1e-4  # the error that the solver may leave, as a fraction of the speeds at hand
MARGIN = 0.02  # a contact is active within this fraction of the detail, even if nothing moves
RECOVERY = 0.2  # the fraction of an overlap that is taken away in a substep
GENTLE = 0.05  # but no faster than this fraction of the speeds at hand
LEAST_LEVERAGE = 0.05  # nearer than this to a fixed pin, a simplex cannot dodge a driven body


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
def solve_contact(nodes: Records[Node], copy: BodyCopy, contact: Contact, h: float) -> None:
    """Find the normal force that closes no more than the gap, and then Coulomb's friction."""
    normal = contact.normal
    shortfall = contact.least_speed - relative_velocity(nodes, copy, contact).dot(normal)
    normal_force = max(contact.normal_force + contact.effective_mass * shortfall / h, 0.0)
    normal_change = normal * (normal_force - contact.normal_force)
    contact.change = normal_change
    if normal_force == 0 and contact.normal_force == 0 and length(contact.friction_force) == 0:
        return
    contact.normal_force = normal_force
    exchange(nodes, copy, contact, normal_change * h)

    slip = relative_velocity(nodes, copy, contact) - contact.unseen_velocity
    slip -= normal * normal.dot(slip)
    friction_force = contact.friction_force - slip * (contact.tangent_mass / h)
    limit = copy.friction * normal_force
    size = length(friction_force)
    if size > limit:
        friction_force = friction_force * (limit / size)
    friction_change = friction_force - contact.friction_force
    contact.friction_force = friction_force
    contact.change += friction_change
    exchange(nodes, copy, contact, friction_change * h)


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
def least_speed(contact: Contact, gentle_speed: float, h: float) -> float:
    """The speed (m/s) at which a pair must part.

    An overlap is eased out gently, so that it adds no energy to speak of. But a body that lies on
    a floor will not give way as its copy does, and the simplex must make up for that.
    """
    depth_rate = -contact.gap / h
    if depth_rate <= 0:
        return depth_rate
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
def is_shielded(nodes: Records[Node], contact: Contact) -> bool:
    """Does a triangle beside a segment lean towards the body? Then that is what the body meets."""
    for wing in contact.left, contact.right:
        offset = nodes[wing].position - nodes[contact.a].position
        if offset.dot(contact.normal) < -TILT * length(offset):
            return True
    return False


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
    within = neighbour.thickness + MARGIN * neighbour.detail + (neighbour.speed + own_speed) * h
    # A node can go round a corner, and a vertex round a string, and so turn their normal over.
    has_sides = contact.kind == EDGE or contact.size == len(contact.normal)
    remembered = 1.0 if has_sides or contact.normal_force > 0 else 0.0
    old_normal = copy.rotation.inverse().rotate(contact.normal * remembered)
    found = nearest(tables, contact, seen_by(copy, points), old_normal, within)
    contact.normal = copy.rotation.rotate(found.normal)
    if found.distance > within:
        return False
    contact.weights = found.weights
    if found.distance > 0 and is_shielded(nodes, contact):
        return False
    contact.arm = mixed(points, found.weights) - copy.position
    contact.unseen_velocity = (copy.reaction + copy.angular_reaction.cross(contact.arm)) * h
    velocity = relative_velocity(nodes, copy, contact)
    usual_speed = math.sqrt(gravity * neighbour.detail) + length(velocity)
    contact.gap = found.distance - neighbour.thickness
    gentle_speed = GENTLE * usual_speed
    if contact.kind == WHOLE and contact.gap > -2 * SKIN * neighbour.detail:
        # A jelly that was set on a floor need not be lifted by its skin, unless it slides.
        gentle_speed = GENTLE * length(velocity - contact.normal * velocity.dot(contact.normal))
    contact.least_speed = least_speed(contact, gentle_speed, h)
    contact.tolerance = TOLERANCE * usual_speed
    return set_masses(nodes, copy, contact)


@helper
def let_pass(
    nodes: Records[Node],
    copy: BodyCopy,
    neighbour: Neighbour,
    tables: ShapeTables,
    contact: Contact,
    h: float,
) -> None:
    """Do not stop a simplex that will only skim a corner, such as a seam in a floor.

    Seen from where the simplex is, the corner is a plane across its path: a *ghost collision*.
    So look again from farther along the path, and take that plane if it is much less in the way.
    """
    move = relative_velocity(nodes, copy, contact) * h
    closing = -move.dot(contact.normal)
    overshoot = contact.least_speed * h + closing
    if overshoot <= 0 or closing <= 0 or contact.size == 3:  # a triangle is truly flat
        return
    ahead = move  # a node looks from the end of its move,
    if contact.kind == VERTEX:  # a vertex is looked at from where it passes nearest,
        to_core = contact.gap + neighbour.thickness + tables.shapes[contact.shape].radius
        ahead = move * min(to_core * closing / move.dot(move), 1.0)
    elif contact.kind == EDGE:  # and an edge from where the two lines touch
        ahead = move * (max(contact.gap, 0.0) / closing)
    a, b, c = nodes[contact.a].position, nodes[contact.b].position, nodes[contact.c].position
    corners = seen_by(copy, (a + ahead, b + ahead, c + ahead))
    if contact.kind == EDGE:
        if not nearest_points(tables, contact, corners)[0]:  # they touch beyond an end
            contact.least_speed = -math.inf
        return
    found = nearest_anywhere(tables, contact, corners)
    if contact.kind == VERTEX and found.distance < neighbour.thickness / 2:
        return  # it is a square hit, and so near that its normal may be all rounding
    normal = copy.rotation.rotate(found.normal)
    gap = found.distance - neighbour.thickness - normal.dot(ahead)
    starts_outside = gap > min(contact.gap, 0.0) - SKIN * neighbour.detail
    if starts_outside and -gap - move.dot(normal) < overshoot / 2:
        contact.normal = normal
        contact.least_speed = -max(gap, 0.0) / h
        set_masses(nodes, copy, contact)
