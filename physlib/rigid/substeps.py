"""How many substeps and iterations an island gets. This is what spares the user any tuning.

Contacts and joints are springs, as stiff as one substep allows for the *lighter* body. A spring of
angular frequency ω sags by force / (mass ω²). Call force / (mass × size) its *load*. Then

    sag / size = load / ω²

Since ω is in proportion to the number of substeps, n times the substeps sag n² times less. Each rule
here is that formula, solved for the number that keeps a sag to a small fraction of a size. So none
depends on the units, and a toy gets the effort that makes it behave as the real thing does.

The loads are measured in each step. But a new island has none yet, so they are also foreseen from
its masses and sizes.
"""

import math

from physlib.compiling import helper
from physlib.rigid.constraints import CONTACT_FREQUENCY, JOINT_FREQUENCY
from physlib.rigid.state import DYNAMIC, Island, JointState, State
from physlib.vectors import length

MIN_SUBSTEPS = 4
MAX_SUBSTEPS = 4096
AMPLE_SUBSTEPS = 256  # the most for a foreseen load, or for a large island
BUDGET = 65_536  # substeps × bodies, beyond that

# The sags that are allowed, as fractions of min_extent or of a link's length
OWN_SAG = 0.0014  # under a body's own weight. Four substeps do for bodies of a quarter of a metre.
CONTACT_SAG = 0.1  # in a pile
PATH_SAG = 0.005  # added up along a path that carries the whole island, as in a tower or an arch
JOINT_SAG = 0.001

MAX_TURN = 0.25  # rad, that a body may turn in a substep
SPRING_PHASE = 0.05  # rad, of a spring's vibration in a substep
SWINGING_SUBSTEPS = 16  # what a small island with joints gets at least
SWINGING_BUDGET = 400  # substeps × bodies, so an island of over 25 bodies gets fewer than that
SPARE_SUBSTEPS = 1.15  # a count falls only while it is more than this many times the need
SUBSTEP_DECAY = 0.98  # and then by this factor in each step
IMPACT_TRAVEL = 0.001  # of min_extent: a pair that closes by more in a substep is an impact
IMPACT_BUDGET = 24  # an impact gets about this many iterations, over √(the number of points)
MAX_IMPACT_ITERATIONS = 12


@helper
def substeps_for(island: Island, dt: float) -> int:
    """The count for a step of ``dt``. It also updates the island's ``substeps_needed``.

    That rises at once, but falls slowly, and only while it is well above the need. Otherwise a stack
    near a threshold would go from stiff to soft and back, and bounce for ever.
    """
    needed = min(measured_substeps(island, dt), max(BUDGET / island.bodies, AMPLE_SUBSTEPS))
    if island.substeps_needed > SPARE_SUBSTEPS * needed:
        island.substeps_needed *= SUBSTEP_DECAY
    island.substeps_needed = min(max(needed, island.substeps_needed), MAX_SUBSTEPS)
    foreseen = min(foreseen_substeps(island, dt), AMPLE_SUBSTEPS)
    return rounded_up(max(island.substeps_needed, foreseen))


@helper
def measured_substeps(island: Island, dt: float) -> float:
    """What the last step's loads, and the present spins, call for.

    A pile's load is Σ load² / Σ load, a mean in which the heavily loaded contacts count most. That
    would not do for a tower, whose small sags add up and let it buckle. So the path load is the sum
    over the contacts, each weighted by the square of the fraction of the island that it carries.
    """
    pile_load = island.squared_loads / island.loads if island.loads > 0 else 0.0
    own_load = island.own_loads / island.bodies
    squared = max(own_load / OWN_SAG, pile_load / CONTACT_SAG, island.path_load / PATH_SAG)
    for_contacts = math.sqrt(squared) / CONTACT_FREQUENCY
    for_joints = math.sqrt(island.joint_load / JOINT_SAG) / JOINT_FREQUENCY
    return dt * max(for_contacts, for_joints, island.top_spin / MAX_TURN)


@helper
def foreseen_substeps(island: Island, dt: float) -> float:
    """A mass ratio of r needs about 2√r substeps.

    The lightest body may have to carry the heaviest, and a whole chain besides. So each joint
    between two dynamic bodies adds the lighter one's mass to what is carried.
    """
    carried_mass = 1 / island.least_inverse_mass + island.linked_mass
    mass_ratio = carried_mass * island.most_inverse_mass
    for_own_weight = dt * math.sqrt(island.own_joint_load / JOINT_SAG) / JOINT_FREQUENCY
    for_masses = max(2.0, for_own_weight) * math.sqrt(mass_ratio)
    # A small island with joints gets more still. That is cheap, and keeps its energy true.
    for_swinging = min(SWINGING_SUBSTEPS, SWINGING_BUDGET / island.bodies) if island.joints else 0.0
    return max(for_masses, for_swinging, dt * island.spring_frequency / SPRING_PHASE)


@helper
def link_length(state: State, joint: JointState) -> float:
    """From one centre of mass through a joint to the other (m), and at least a body's width."""
    total = joint.length
    width = math.inf
    for number, anchor in (joint.a, joint.anchor_a), (joint.b, joint.anchor_b):
        body = state.bodies[number]
        if body.kind == DYNAMIC:
            total += length(anchor)
            width = min(width, 2 * body.bounding_radius)
    return max(total, width)


@helper
def rounded_up(needed: float) -> int:
    """4, 6, 8, 12, 16, 24 and so on. Changes should be rare, since each alters the stiffness."""
    substeps = MIN_SUBSTEPS
    while substeps < needed:
        substeps += substeps // 3 if substeps % 3 == 0 else substeps // 2
    return substeps


@helper
def iterations_for(points: int, has_impact: bool) -> int:
    """One is enough after a good warm start. An impact gets more, if the island is small."""
    if not has_impact:
        return 1
    affordable = int(IMPACT_BUDGET / math.sqrt(points + 1))
    return min(max(affordable, 1), MAX_IMPACT_ITERATIONS)
