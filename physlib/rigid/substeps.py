"""How many substeps and iterations an island gets. This is what spares the user any tuning.

Contacts and joints are springs, as stiff as one substep allows for the *lighter* body. A spring of
angular frequency ω sags by force / (mass ω²). Call force / (mass × size) its *load*. Then

    sag / size = load / ω²

Since ω is in proportion to the number of substeps, n times the substeps sag n² times less. Each
rule here is that formula, solved for the number that keeps a sag to a small fraction of a size. So
none depends on the units, and a toy gets the effort that makes it behave as the real thing does.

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
BUCKLING = 0.4  # added up in a tower, times its count of blocks. This is half of what buckles it.
ARCH_SAG = 0.0004  # added up round an arch
JOINT_SAG = 0.001  # foreseen, with all the weight hanging still
CHAIN_SAG = 2e-5  # the same for a hanging chain, but counting each link's weight alike
JOINT_STRETCH = 0.01  # measured
JOINT_BEND = 0.002  # rad, likewise

MAX_TURN = 0.25  # rad, that a body may turn in a substep
MAX_SWING = 0.02  # rad, that a joint's arm may.
SPRING_PHASE = 0.05  # rad, of a spring's vibration in a substep
SWINGING_SUBSTEPS = 16  # what a small island with joints gets at least
SWINGING_BUDGET = 400  # substeps × bodies, so an island of over 25 bodies gets fewer than that
SPARE_SUBSTEPS = 1.15  # a count falls only while it is more than this many times the need
DECAY = 0.02  # and then by this fraction in each step
GROWTH = 0.3  # the most that a measured load raises it by in a step
MOTOR_GROWTH = 2.0  # a motor can push with its whole strength at once, and keep it up
IMPACT_TRAVEL = 0.001  # of min_extent: a pair that closes by more in a substep is an impact
DEEP_OVERLAP = 0.04  # of min_extent: so is a deeper overlap
ADRIFT_OVERLAP = 0.01  # or this, where no ground is there to press bodies together
IMPACT_BUDGET = 24  # an impact gets about this many iterations, over √(the number of points)
MAX_IMPACT_ITERATIONS = 12


@helper
def substeps_for(island: Island, dt: float, steps: float) -> int:
    """The count for a step of ``dt``, of which this fraction is about to be taken.

    It also sets the island's ``joint_substeps`` and its ``substeps_needed``. That rises over a few
    steps, so that a blow, which is soon over, stiffens nothing much. It falls slowly, and only
    while it is well above the need, or a stack near a threshold would go from stiff to soft for
    ever.
    """
    most = min(max(BUDGET / island.bodies, AMPLE_SUBSTEPS), MAX_SUBSTEPS)
    for_masses = min(substeps_for_masses(island, dt), AMPLE_SUBSTEPS)
    for_masses = max(for_masses, min(substeps_for_chain(island, dt), most / 4))
    foreseen = min(substeps_for_height(island, dt), AMPLE_SUBSTEPS)
    foreseen = max(foreseen, for_masses, min(substeps_for_motion(island, dt), most))
    before = max(island.substeps_needed, foreseen, MIN_SUBSTEPS)
    growth = MOTOR_GROWTH if island.has_motor else GROWTH
    needed = min(substeps_for_loads(island, dt), before * (1 + growth * steps), most)
    needed = max(needed, foreseen)
    if island.substeps_needed > SPARE_SUBSTEPS * needed:
        island.substeps_needed *= 1 - DECAY * steps
    island.substeps_needed = max(needed, island.substeps_needed)

    # The joints do not stiffen with the count. Stiffening a stretched spring would pump energy in.
    island.joint_substeps = min(max(island.joint_substeps, rounded_up(for_masses)), most)
    return rounded_up(max(island.substeps_needed, island.joint_substeps))


@helper
def substeps_for_loads(island: Island, dt: float) -> float:
    """What the last step's loads call for.

    A pile's load is Σ load² / Σ load, a mean in which the heavily loaded contacts count most.
    A link under a great pull quivers at √load, as a guitar's string does, and that must be
    followed.
    """
    pile_load = island.squared_loads / island.loads if island.loads > 0 else 0.0
    frequency = max(math.sqrt(pile_load / CONTACT_SAG), frequency_for_structure(island))
    # Bodies that are wedged push harder the stiffer they are made. Only weight is worth following.
    weight = island.pulls * island.most_inverse_mass / island.least_inverse_mass
    if island.joints == 0 and island.most_carried > weight:
        frequency *= math.sqrt(weight / island.most_carried)
    return dt * max(frequency / CONTACT_FREQUENCY, math.sqrt(island.joint_load) / MAX_TURN)


@helper
def frequency_for_structure(island: Island) -> float:
    """In a tower or an arch, a few contacts carry everything, and their small sags add up.

    So sum the loads, each weighted by the cube of the fraction of the island that it carries. In a
    wide pile that comes to nothing. A tower of n blocks buckles under its own weight once this sum
    of sags is about 0.8/n (Greenhill, 1881). An arch's sags shorten its ring, and let its crown
    drop by far more, so those that carry a sideways thrust are allowed very little.
    """
    if not (island.is_grounded and island.most_carried > 0):
        return 0.0
    whole = max(island.pulls, island.ground_carried, island.most_carried)
    paths = whole / island.most_carried  # that lie side by side. Two may be separate towers.
    tower_load = island.path_loads / whole**3 * min(paths, 2.0) ** 2
    blocks = island.bodies / paths
    arch_load = island.thrust_loads / whole**3
    return math.sqrt(max(tower_load * blocks / BUCKLING, arch_load / ARCH_SAG))


@helper
def substeps_for_motion(island: Island, dt: float) -> float:
    """Small things fall through their own size sooner, and whatever turns fast must be followed."""
    for_size = math.sqrt(island.own_loads / island.bodies / OWN_SAG) / CONTACT_FREQUENCY
    return dt * max(for_size, island.top_spin / MAX_TURN, island.top_swing / MAX_SWING)


@helper
def substeps_for_masses(island: Island, dt: float) -> float:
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
def substeps_for_height(island: Island, dt: float) -> float:
    """What a tower of cubes as tall and as slender as the island would need, from its first step.

    For n cubes of side s, ``frequency_for_structure`` comes to ω² = 2.5 g n³/s.
    """
    if not (island.is_grounded and island.highest > island.lowest):
        return 0.0
    side = math.sqrt(2) * island.size
    blocks = (island.highest - island.lowest) / side + 1
    slenderness = min(2 * blocks / island.bodies, 1.0)
    frequency = math.sqrt(2.5 * island.pulls / island.bodies * blocks**3 / side) * slenderness
    return dt * frequency / CONTACT_FREQUENCY


@helper
def substeps_for_chain(island: Island, dt: float) -> float:
    """What hangs from a hook may swing for ever, and a whip drains it through every soft link."""
    load = island.own_joint_load * island.joints if island.is_hung else 0.0
    return dt * math.sqrt(load / CHAIN_SAG) / JOINT_FREQUENCY


@helper
def substeps_for_strain(joint: JointState, steps: float) -> float:
    """A joint that is strained stiffens a little in each step, and one at ease softens."""
    if joint.strain > 1:
        return joint.substeps * (1 + min(math.sqrt(joint.strain) - 1, GROWTH) * steps)
    return joint.substeps * (1 - DECAY * steps if joint.strain < 0.25 else 1.0)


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
    """4, 5, 6, 8, 10, 12, 16 and so on. Changes should be rare, since each alters the stiffness."""
    substeps = MIN_SUBSTEPS
    while substeps < needed:
        substeps += substeps // (3 if substeps % 3 == 0 else 5 if substeps % 5 == 0 else 4)
    return substeps


@helper
def is_hit(island: Island, h: float) -> bool:
    """Does some pair meet fast, or overlap deeply? Then a warm start is a poor guess."""
    deep = DEEP_OVERLAP if island.is_grounded else ADRIFT_OVERLAP
    return island.approach_rate * h > IMPACT_TRAVEL or island.depth > deep


@helper
def iterations_for(points: int, has_impact: bool) -> int:
    """One is enough after a good warm start. An impact gets more, if the island is small."""
    if not has_impact:
        return 1
    affordable = int(IMPACT_BUDGET / math.sqrt(points + 1))
    return min(max(affordable, 1), MAX_IMPACT_ITERATIONS)
