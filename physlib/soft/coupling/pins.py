"""A node that is pinned to a body: a ball joint between the two.

The body takes its impulse at the node's own position, which keeps angular momentum. Aiming at the
anchor's next position, and not at its velocity, keeps the energy of a swing. That is SHAKE.
"""

from physlib.compiling import helper
from physlib.effective_mass import inverse_effective_mass
from physlib.soft.coupling.bodies import apply_impulse, velocity_at
from physlib.soft.coupling.state import BodyCopy, Pin
from physlib.soft.nodes import Node


@helper
def prepare_pin(node: Node, copy: BodyCopy, pin: Pin, h: float) -> None:
    """Aim the node at where its anchor will be a substep later, round the curve of its path."""
    pin.arm = node.position - copy.position
    next_anchor = copy.rotation.turned(copy.spin * h).rotate(pin.anchor)
    pin.bias = (next_anchor - pin.arm) * (1 / h) - copy.spin.cross(pin.arm)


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
