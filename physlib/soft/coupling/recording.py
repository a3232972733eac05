"""A run of a world and its soft bodies, whichever of them was asked to run."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from physlib import rigid
from physlib.recording import Recorder


@dataclass(frozen=True, eq=False)
class WorldRecording(rigid.Recording):
    """``soft`` has a recording of each soft body, in the order that they were made.

    ``momentum`` and ``energy`` are those of the rigid bodies alone.
    """

    soft: list[Any]


class WorldRecorder(Recorder[WorldRecording]):
    """A soft body that is made during the run is recorded from then on."""

    def __init__(self, world: rigid.World, bodies: Recorder[rigid.Recording]) -> None:
        super().__init__(world)
        self.bodies = bodies
        self.soft: dict[Any, tuple[int, Recorder[Any]]] = {}  # with the first frame of each

    def frame_bytes(self, duration: float, dt: float) -> int:
        soft = [body._own_recorder() for body in self.simulation._stepper.soft_bodies]
        return sum(recorder.frame_bytes(duration, dt) for recorder in (self.bodies, *soft))

    def take_frame(self) -> None:
        for body in self.simulation._stepper.soft_bodies:
            if body not in self.soft:
                self.soft[body] = len(self.bodies.frames), body._own_recorder()
            self.soft[body][1].take_frame()
        self.bodies.take_frame()

    def result(self, time: np.ndarray, diverged_at: float | None) -> WorldRecording:
        run = self.bodies.result(time, diverged_at)
        begun = [(first, each) for first, each in self.soft.values() if first < len(time)]
        soft = [recorder.result(time[first:], diverged_at) for first, recorder in begun]
        return WorldRecording(**{f.name: getattr(run, f.name) for f in fields(run)}, soft=soft)


class SoftRecorder(Recorder[Any]):
    """The same frames, as the recording of one soft body, which holds that of the world."""

    def __init__(self, soft: Any, **options: Any) -> None:
        super().__init__(soft)
        self.whole = soft.world._recorder(**options)

    def frame_bytes(self, duration: float, dt: float) -> int:
        return self.whole.frame_bytes(duration, dt)

    def take_frame(self) -> None:
        self.whole.take_frame()

    def result(self, time: np.ndarray, diverged_at: float | None) -> Any:
        run = self.whole.result(time, diverged_at)
        return replace(run.soft[list(self.whole.soft).index(self.simulation)], bodies=run)
