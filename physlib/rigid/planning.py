"""Before the solver runs: which islands are awake, and how is each to take its step?

Islands that take it in the same way make one *batch*. Solving them together changes nothing, since
they have no dynamic body in common, but it keeps all the SIMD lanes busy.
"""

from physlib.compiling import announced, helper, lean_kernel
from physlib.rigid.integration import wake
from physlib.rigid.islands import find_islands
from physlib.rigid.layout import NO_BATCH, Workspace, bundle_contacts, list_members
from physlib.rigid.state import DYNAMIC, Island, State
from physlib.rigid.substeps import IMPACT_TRAVEL, iterations_for, substeps_for

SLOW_TURN = 0.001  # rad in a step: on something that turns less, friction creeps too little to see


@announced("the rigid-body solver")
@lean_kernel
def plan(state: State, work: Workspace, dt: float) -> int:
    """Make the batches for a step of ``dt``. Returns how many constraints they need room for."""
    find_islands(state, work)
    work.totals[0].batches = 0
    for i, body in enumerate(state.bodies):
        if body.kind != DYNAMIC:
            continue
        island = work.islands[body.island]
        if body.island == i:
            island.is_awake |= not state.settings.sleeping
            needs_solver = island.is_awake and island.points + island.joints > 0
            island.batch = batch_for(state, work, island, dt) if needs_solver else NO_BATCH
        if body.asleep and island.is_awake:  # an island wakes as one
            wake(body)
        body.substeps_needed = island.substeps_needed
    list_members(state, work)
    return bundle_contacts(state, work)


@helper
def batch_for(state: State, work: Workspace, island: Island, dt: float) -> int:
    """Add an island to the batch that suits it, and return that batch's number."""
    settings = state.settings
    substeps = settings.substeps or substeps_for(island, dt)
    has_impact = island.approach_rate * dt / substeps > IMPACT_TRAVEL
    iterations = settings.iterations or iterations_for(island.points, has_impact)
    has_restitution = settings.restitution and island.has_restitution > 0
    has_turning = island.is_driven + island.joints > 0 and island.top_spin * dt > SLOW_TURN
    wanted = substeps, iterations, int(has_impact), int(has_restitution), int(has_turning)

    number = 0
    while number < work.totals[0].batches:
        batch = work.batches[number]
        found = batch.has_impact, batch.has_restitution, batch.has_turning
        if (batch.substeps, batch.iterations, *found) == wanted:
            break
        number += 1
    batch = work.batches[number]
    if number == work.totals[0].batches:
        work.totals[0].batches += 1
        batch.substeps, batch.iterations = wanted[:2]
        batch.has_impact, batch.has_restitution, batch.has_turning = wanted[2:]
        batch.has_rolling_friction = batch.is_driven = batch.last_body = batch.last_joint = 0
    batch.has_rolling_friction |= settings.friction and island.has_rolling_friction > 0
    batch.is_driven |= island.is_driven
    batch.last_body += island.bodies
    batch.last_joint += island.joints
    return number
