"""The kernel's side of a live scene: it answers each request of the browser with a frame.

The browser asks once for each picture, with the keys and the pointer in the request. So there is
no loop and no thread here, nothing queues up, and a scene that nobody sees is never stepped.
"""

import contextlib
import io
import time
import traceback
from collections import deque
from typing import Any

from physlib.clock import FixedStepClock
from physlib.view.live.session import Session
from physlib.view.live.snapshot import is_learners
from physlib.view.packing import Packer, to_json
from physlib.watchdog import Endless, Watchdog

BUDGET = 0.03  # s of stepping for one picture. What does not fit is dropped, as slow motion.
ENDLESS = 5.0  # s for one picture, after which it is stopped. Jupyter's ■ reaches only cells.
ABSENCE = 0.25  # s between requests, past which the scene was off screen or waited for a cell


def explain(error: BaseException) -> str:
    """The error, and the line of the learner's own that it came from."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_learners(f.filename)]
    where = f"\nline {frames[-1].lineno}: {frames[-1].line}" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


class Pace:
    """How much of the time that was asked for has been simulated, over each second or so."""

    def __init__(self) -> None:
        self.fraction = 1.0
        self._wanted = self._done = self._waited = 0.0

    def add(self, waited: float, wanted: float, done: float) -> None:
        self._waited += waited
        self._wanted += wanted
        self._done += done
        if self._waited >= 1 and self._wanted:
            self.fraction = self._done / self._wanted
            self._wanted = self._done = self._waited = 0.0


class Frames:
    """Runs a session in real time. While there is an ``error``, it is paused."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.playing, self.speed, self.error = True, 1.0, ""
        self.clock = FixedStepClock(session.dt, max_steps=10_000)
        self.clock.tick(session.dt / 2)  # so that a request a little early or late still gets one
        self.pace = Pace()
        self.serial = 0  # of the last picture
        self._inputs: deque[dict[str, Any]] = deque(maxlen=64)
        self._input: dict[str, Any] = {"keys": [], "place": None, "pressed": False, "press": 0}
        self._asked_at = 0.0  # by the browser's clock (s)
        self._worked = 0.0  # s, on the last answer
        self._blocks: dict[bytes, int] = {}  # the arrays that the browser has, and where
        self._printed = ""

    def answer(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
        """A message for ``live.js``, and the numbers that go with it."""
        began = time.perf_counter()
        picture: dict[str, Any] = {}
        buffers: list[bytes] = []
        try:
            with Watchdog(ENDLESS) as dog, contextlib.redirect_stdout(io.StringIO()) as printed:
                dog.call = request
                moved = self._advance(request)
                self._printed = printed.getvalue().strip().rpartition("\n")[2] or self._printed
                if moved or request["whole"] or not self.playing:
                    picture, buffers = self._picture(request["whole"])
        except Endless:
            self.error = f"One step has taken over {ENDLESS:g} s. Is there a loop that never ends?"
            self.playing = False
        except (Exception, KeyboardInterrupt) as error:
            self.error, self.playing = self.error or explain(error), False
        self._worked = time.perf_counter() - began
        return self.status() | picture, buffers

    def status(self) -> dict[str, Any]:
        session = self.session
        return {
            "time": session.time,
            "playing": self.playing,
            "speed": self.speed,
            "inside": session.inside,
            "error": self.error,
            "pace": self.pace.fraction if self.playing else 1.0,
            "press": self._input["press"],
            "keys": sorted(session.user.keys),
            "place": self._input["place"],
            "holding": session.grip is not None,
        }

    def _advance(self, request: dict[str, Any]) -> bool:
        """Obey the buttons, and take the steps that are due. Returns whether anything changed."""
        self._inputs.extend(request["inputs"])
        waited = max(0.0, request["time"] - self._asked_at)
        self._asked_at += waited
        if waited > ABSENCE + 2 * self._worked:
            waited = self.session.dt
        for name, value in request["commands"]:
            self._obey(name, value)
        if not self.playing:
            while self._inputs:
                self._take_input()
            return True
        return self._run_for(waited) > 0 or bool(request["commands"])

    def _obey(self, name: str, value: Any) -> None:
        if name == "speed":
            self.speed = float(value)
        elif name == "inside":
            self.session.inside = bool(value)
        elif name == "reset":
            self.reset()
        else:
            self.playing, self.error = name == "play", ""
            if name == "step":
                self._step()

    def reset(self) -> None:
        self.playing = self.playing or bool(self.error)
        self.error = self._printed = ""
        self.session.reset()

    def _run_for(self, waited: float) -> int:
        due = self.clock.tick(waited * self.speed)
        deadline = time.perf_counter() + BUDGET
        taken = 0
        while taken < due and time.perf_counter() < deadline:
            self._step()
            taken += 1
        self.pace.add(waited, due, taken)
        return taken

    def _step(self) -> None:
        self._take_input()
        self.session.step()

    def _take_input(self) -> None:
        """Take the pointer's moves up to the next press or release, so that a step sees each."""
        before = self._input
        while self._inputs:
            self._input = self._inputs.popleft()
            if any(self._input[name] != before[name] for name in ("keys", "pressed")):
                break
        now, camera = self._input, self.session.camera
        aim = now["place"] and camera.aim_from(now["place"], now["lens"])
        self.session.take(frozenset(now["keys"]), aim, now["pressed"])

    def _picture(self, whole: bool) -> tuple[dict[str, Any], list[bytes]]:
        """An array that the last picture had too is sent as its place there."""
        scene = self.session.picture()
        if self._printed:
            scene.readout("printed", self._printed[:200])
        packer = Packer()
        description = to_json(packer.scene(scene))
        known = {} if whole else self._blocks
        pieces = [(known.get(block, -1), len(block)) for block in packer.offsets]
        fresh = b"".join(block for block in packer.offsets if block not in known)
        self._blocks = packer.offsets
        self.serial += 1
        return {"serial": self.serial, "description": description, "pieces": pieces}, [fresh]
