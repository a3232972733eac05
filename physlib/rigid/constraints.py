"""What contacts and joints have in common: softness, and the force to warm start from.

A constraint has an error C, such as a gap, which changes at the velocity v. It has an effective
mass m, and its *accumulated impulse* λ is the sum of all that it has applied in this substep. A
rigid constraint would stop the error from changing, with λ ← λ − m v.

A *soft* constraint is instead a damped spring, with the stiffness m ω² and the damping 2 m ζ ω.
Backward Euler takes its impulse from the error and the velocity at the end of the substep h, so it
is stable at any stiffness. Solving for that impulse gives

    λ ← mass scale × (λ − m (v + bias velocity))

The *bias velocity*, bias rate × C, asks the error to shrink, as Baumgarte's method does. The *mass
scale* is a little under 1, and lets some of the impulse leak away. For a contact, C is the gap and
−v is the approach speed, so the bias velocity is the approach speed that the contact allows.

Source: Catto, "Soft Constraints" (2011) and "Solver2D" (2024).
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.compiling.branchless import if_negative

CONTACT_FREQUENCY = 1.0  # ω, in radians a substep
JOINT_FREQUENCY = math.pi / 2
# A spring with a damping ratio of 1 or more returns to rest without overshooting.
CONTACT_DAMPING_RATIO = 10.0
JOINT_DAMPING_RATIO = 2.0


class Softness(NamedTuple):
    bias_rate: float  # 1/s
    mass_scale: float


RIGID = Softness(bias_rate=0.0, mass_scale=1.0)


@helper
def softness_of(frequency: float, damping_ratio: float, h: float) -> Softness:
    """That of a spring with the angular frequency ω (rad/s) and the damping ratio ζ.

    With D = 2ζ + hω, the bias rate is ω/D, and the mass scale is hωD / (1 + hωD).
    """
    D = 2 * damping_ratio + h * frequency
    return Softness(frequency / D, 1 - 1 / (1 + h * frequency * D))


@helper
def warm_start_force(impulse: float, old_force: float, h: float, usual_h: float) -> float:
    """The force for the next step to start from. When h is ``usual_h``, it is just impulse / h.

    ``usual_h`` is the length that a substep has when no fast hit has cut the step short (s).
    Steps differ in length, so it is forces that are kept, and not impulses. In a substep that was
    cut short, a sudden blow would seem a huge force. So any growth is spread over a usual substep.
    """
    change = impulse - old_force * h
    return old_force + change * if_negative(change * impulse, 1 / h, 1 / usual_h)
