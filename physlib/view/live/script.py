"""Where there is no kernel, a script works the pointer and the keys, and the scene is recorded."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from physlib import checks, rigid
from physlib.view.flipbook import Flipbook
from physlib.view.live.session import Session
from physlib.view.scene import Scene

NOTE = "A recording. To play with it, run it in Jupyter."
PAGES_A_SECOND = 30
AFTERWARDS = 1.5  # s that are recorded after the last cue
SHORTEST, LONGEST = 4.0, 30.0  # s

Cues = dict[float, Any]  # from a time (s) to a point, a set of keys, or None


def checked_script(script: Any, dimensions: int) -> Cues:
    allowed = "a dict from times to points, sets of keys and None"
    cues: Cues = {}
    for time, cue in checks.instance("script", script, Mapping, allowed).items():
        time = checks.between("a time in script", time, 0, LONGEST, "s")
        if isinstance(cue, Set | str):
            cues[time] = frozenset([cue] if isinstance(cue, str) else cue)
        elif cue is not None:
            cues[time] = np.array(checks.vector(f"script[{time:g}]", cue, dimensions, "m"))
        else:
            cues[time] = None
    return dict(sorted(cues.items()))


def _down_at(cues: Cues, time: float) -> tuple[frozenset[str], np.ndarray | None]:
    """The keys, and the pointer if it is down. It glides from one point to the next."""
    begun = [when for when in cues if when <= time + 1e-9]
    cue = cues[begun[-1]] if begun else None
    if not isinstance(cue, np.ndarray):
        return cue or frozenset(), None
    then = next((when for when in cues if when > begun[-1]), None)
    if then is None or not isinstance(cues[then], np.ndarray):
        return frozenset(), cue
    return frozenset(), cue + (cues[then] - cue) * (time - begun[-1]) / (then - begun[-1])


def _usual_drag(session: Session) -> Cues:
    """Take hold of whatever is most in the middle, and pull it up and to the right."""
    assert session.subject
    part = session.subject.parts[-1]
    points = part.position
    if isinstance(part, rigid.World):
        points = np.array([body.center for body in part.bodies if body.kind == "dynamic"])
    if not len(points):
        return {}
    start = points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
    limits = session.camera.limits
    end = limits[:, 0] + 0.72 * np.ptp(limits, axis=1)
    return {session.time: start, session.time + 1.2: end, session.time + 1.5: None}


def record(session: Session, cues: Cues | None) -> Flipbook:
    """Play a script from the start. The session is left at its end."""
    session.reset()
    duration = max(SHORTEST, max(cues or [0]) + AFTERWARDS)
    every = max(1, round(1 / (PAGES_A_SECOND * session.dt)))
    has_keys = any(isinstance(cue, frozenset) for cue in (cues or {}).values())
    pages: list[Scene] = []
    times, telling = [], 0
    for step in range(round(duration / session.dt) + 1):
        if cues is None and session.grab and session.time >= 0.7:
            cues = _usual_drag(session)
        keys, point = _down_at(cues or {}, session.time)
        session.take(
            keys, None if point is None else session.camera.aim_at(point), point is not None
        )
        if step % every == 0:
            telling = len(pages) if keys or point is not None else telling
            pages.append(session.picture(with_pointer=True))
            times.append(session.time)
            pages[-1].note(NOTE)
            if has_keys:
                names = sorted(key.replace(" ", "space") for key in keys)
                pages[-1].readout("keys", ", ".join(names) or "none")
        session.step()
    # The poster is the last moment at which something is held down.
    return Flipbook(list(pages), np.array(times), poster=telling or len(pages) // 2)
