"""Sleep: an island that has come to rest is skipped, until something disturbs it.

A slow body may be coming to rest, or it may be just setting off. So an island is *watched* for a
quarter of a second at a time, to see how far its bodies *drift*, as a fraction of their size. It
sleeps only if that is little, and less than in the watch before. So a slow glide goes on, and a
tremble that goes nowhere keeps nothing awake.
"""

import math

from physlib.compiling import helper
from physlib.rigid.layout import Workspace
from physlib.rigid.state import DYNAMIC, BodyState, Island, State
from physlib.vectors import length

WATCH = 0.25  # s, for bodies of up to a metre. Larger things move more slowly, as √size.
LITTLE_DRIFT = 1e-3
CREEP = 1e-4  # this little need only not be growing
NO_DRIFT = 1e-6  # and this little need not even be that
DYING_AWAY = 0.9  # one watch's drift, over the last one's
GROWING = 1.1
SWINGING = 10  # a drift counts for this much more with joints, so that no small swing is frozen
ROCKING = 0.05  # what a turn counts for, beside a move
HEAP = 4  # a heap may tremble more than a lone body, in proportion to its bodies up to this many


@helper
def sleep_if_still(state: State, work: Workspace, span: float) -> None:
    """Watch each island for ``span`` (s) more. An island sleeps as one."""
    for body in state.bodies:
        if body.kind == DYNAMIC and not body.asleep:
            watch(work.islands[body.island], body, span)
    for body in state.bodies:
        if body.kind == DYNAMIC and not body.asleep:
            judge(work.islands[body.island], body)


@helper
def watch(island: Island, body: BodyState, span: float) -> None:
    if body.still_time == 0:
        body.drift = body.delta_position
        body.drift_turn = body.delta_rotation
    else:
        body.drift += body.delta_position
        body.drift_turn += body.delta_rotation
    body.still_time += span
    drift = length(body.drift) / body.bounding_radius
    if island.joints:
        drift = (drift + length(body.drift_turn)) * SWINGING
    else:  # a body that is held at just two points can rock about them for ever, going nowhere
        drift = (drift + ROCKING * length(body.drift_turn)) / min(island.bodies, HEAP)
    island.drift = max(island.drift, drift)
    island.still_time = min(island.still_time, body.still_time)
    island.last_drift = min(island.last_drift, body.last_drift)


@helper
def judge(island: Island, body: BodyState) -> None:
    """One that no static or driven body holds never sleeps, since it must keep its momentum."""
    if island.drift > LITTLE_DRIFT or not island.is_grounded:
        body.still_time = 0.0
        body.last_drift = 0.0
    elif island.still_time >= WATCH * math.sqrt(max(island.size, 1.0)):
        body.still_time = 0.0
        body.last_drift = max(island.drift, NO_DRIFT)
        allowed = max(DYING_AWAY * island.last_drift, min(GROWING * island.last_drift, CREEP))
        if island.last_drift > 0 and island.drift < allowed:
            body.asleep = 1
            body.velocity *= 0.0
            body.spin *= 0.0
            body.turn_speed = 0.0
