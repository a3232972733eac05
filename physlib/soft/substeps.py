"""How long a substep may be, and how many a network of springs takes in each second.

There are two reasons to take more. The first is need: spring forces explode if a substep is too
long, and XPBD is too soft. The second is accuracy, which is bought only while it is cheap.
Throughout, h is a substep (s) and ω is the angular frequency of a vibration (rad/s).
"""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from physlib.compiling import helper

Numbers = TypeVar("Numbers", float, np.ndarray)

VERLET_PHASE = 0.1  # radians: the ωh at which velocity Verlet keeps a vibration's energy to ¼%
VISIBLE_TIME = 0.2  # s. A vibration that is damped sooner than this need only be stable.

SPRINGS_SAFETY = 0.9  # the fraction of the longest stable substep that may be taken
SPRINGS_LEAST_RATE = 600  # substeps a second
SPRINGS_BUDGET = 1e6  # visits to springs and nodes that accuracy may cost in a second

XPBD_LEAST_RATE = 1200  # substeps a second
XPBD_SOFTNESS = 0.015  # the fraction by which XPBD may leave a spring too soft
XPBD_MOST_SOLVES = 6e7  # constraints solved in a second, past which it is left softer than that
XPBD_LOSS = 0.01  # the fraction of a vibration's energy that XPBD may drain in a second
XPBD_BUDGET = 4e6  # visits to springs and nodes that accuracy may cost in a second

MOST_IN_A_WORLD = 6000  # substeps a second that accuracy may ask for, when each steps a world too


class Rates(NamedTuple):
    """How many substeps a second one method needs, and how many would make it accurate."""

    needed: float  # substeps a second
    accurate: float  # substeps a second
    budget: float  # visits to springs and nodes that accuracy may cost in a second

    def chosen(self, visits: int) -> float:
        """The substeps a second to take, if each costs so many ``visits``."""
        affordable = self.budget / visits
        return max(self.needed, min(self.accurate, affordable))


@helper
def stability_limit(omega_squared: Numbers, gamma: Numbers, safety: float) -> Numbers:
    """The longest stable substep (s) for the vibration x″ = −ω²x − γx′, times a ``safety`` factor.

    With damping, the limit ωh < 2 of symplectic Euler becomes ω²h² + 2γh < 4. This solves
    ω²h² + 2γh = 4 for h. The damping rate γ (1/s) is c/m for one mass on a damper.
    """
    return safety * 2 / (np.sqrt((gamma / 2) ** 2 + omega_squared) + gamma / 2)


def stable_step(stiffness: np.ndarray, damping: np.ndarray, inverse_mass: np.ndarray) -> float:
    """A substep (s) that is sure to be stable for spring forces.

    ``stiffness`` and ``damping`` are Σk and Σc, the sums over each node's springs. No vibration is
    quicker than ω² = 2Σk/m at the worst node, or more damped than γ = 2Σc/m.
    """
    omega_squared = 2 * stiffness * inverse_mass
    gamma = 2 * damping * inverse_mass
    with np.errstate(divide="ignore"):  # a pinned node sets no limit
        return float(stability_limit(omega_squared, gamma, 1.0).min())


def lasting_frequency(highest: float, damping_time: float) -> float:
    """The greatest ω (rad/s), up to ``highest``, of a vibration that lasts long enough to be seen.

    ``damping_time`` (s) is c/k, and makes a vibration fade at the rate (c/k) ω²/2. Setting that
    rate to 1/VISIBLE_TIME gives the ω.
    """
    if not damping_time:
        return highest
    return min(highest, math.sqrt(2 / (damping_time * VISIBLE_TIME)))


def rates_for_springs(stable_step: float, lasting: float) -> Rates:
    """Forces need to be stable, with a margin, and are accurate if they follow ω = ``lasting``.

    That frequency (rad/s) comes from ``lasting_frequency``.
    """
    needed = max(1 / (SPRINGS_SAFETY * stable_step), SPRINGS_LEAST_RATE)
    return Rates(needed, lasting / VERLET_PHASE, SPRINGS_BUDGET)


def rates_for_xpbd(stiffness_over_mass: float, lasting: float, springs: int) -> Rates:
    """XPBD is always stable, but one iteration leaves a spring too soft by about k h²/m.

    ``stiffness_over_mass`` is that k/m (1/s²), taken as Σk/m at the worst node.
    XPBD also drains a vibration's energy at the rate ω²h, which matters up to ω = ``lasting``.
    """
    stiff_enough = math.sqrt(stiffness_over_mass / XPBD_SOFTNESS)
    most = XPBD_MOST_SOLVES / (springs + 50)  # a substep itself costs as much as 50 springs
    needed = max(min(stiff_enough, most), XPBD_LEAST_RATE)
    return Rates(needed, lasting**2 / XPBD_LOSS, XPBD_BUDGET)
