"""A soft body's run, frame by frame."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physlib import recording
from physlib.recording import once_or_each


@dataclass(frozen=True, eq=False)
class Recording(recording.Recording):
    """``position`` and ``velocity`` are (frames, nodes, dimensions). ``pinned`` is at the end.

    ``bodies`` is the recording of its world, if it has one. ``momentum`` and ``energy`` are those
    of the soft body alone.
    """

    pinned: np.ndarray
    bodies: Any = field(default=None, kw_only=True)

    def _stored_energy(self) -> np.ndarray:
        return self.elastic_energy  # type: ignore[attr-defined]


@dataclass(frozen=True, eq=False)
class NetworkRecording(Recording):
    """``torn_at`` (s) is for each spring, and is infinite for one that held.

    ``rest_length`` and ``stiffness`` have a row for each frame, if they changed during the run.
    """

    springs: np.ndarray
    rest_length: np.ndarray
    stiffness: np.ndarray
    torn_at: np.ndarray
    triangles: np.ndarray
    sides: np.ndarray  # the springs round each triangle
    triangle_torn_at: np.ndarray

    @property
    def stretch(self) -> np.ndarray:
        """Length less rest length (m), as (frames, springs). It is NaN once a spring has torn."""
        a, b = self.springs.T
        offsets = self.position.take(b, axis=1) - self.position.take(a, axis=1)
        lengths = np.sqrt(np.einsum("fsi,fsi->fs", offsets, offsets))
        intact = self.time[:, None] < self.torn_at - 1e-12
        return np.where(intact, lengths - self.rest_length, np.nan)

    @property
    def strain(self) -> np.ndarray:
        return self.stretch / self.rest_length

    @property
    def triangle_strain(self) -> np.ndarray:
        """That of each triangle's most stretched side: (frames, triangles)."""
        strain = np.pad(self.strain, ((0, 0), (0, 1)))
        return np.max([strain[:, side] for side in self.sides.T], axis=0)

    @property
    def elastic_energy(self) -> np.ndarray:
        return np.nansum(self.stiffness * self.stretch**2, axis=1) / 2


@dataclass(frozen=True, eq=False)
class SolidRecording(Recording):
    """``stress`` (Pa) is (frames, elements, d, d). The mesh is as at the end, with all its cracks.

    Before a node was split off, it is where the node that it came from was.
    """

    rest: np.ndarray
    elements: np.ndarray
    stress: np.ndarray
    elastic_energy: np.ndarray
    pin_force: np.ndarray  # (frames, pins, dimensions): what each pin does to the body (N)


class NetworkRecorder(recording.Recorder[NetworkRecording]):
    STEADY = "mass", "rest_length", "stiffness"

    def frame(self) -> dict[str, Any]:
        return super().frame() | {name: getattr(self.simulation, name) for name in self.STEADY}

    def frame_bytes(self, duration: float, dt: float) -> int:
        return 2 * self.simulation.position.nbytes

    def result(self, time: np.ndarray, diverged_at: float | None) -> NetworkRecording:
        at_the_end = "pinned", "springs", "torn_at", "triangles", "sides", "triangle_torn_at"
        fields = self.fields(time, diverged_at)
        fields |= {name: np.array(self.series(name, time)) for name in ("position", "velocity")}
        fields |= {name: once_or_each(self.series(name, time)) for name in self.STEADY}
        fields |= {name: np.array(getattr(self.simulation, name)) for name in at_the_end}
        return NetworkRecording(**fields)


class SolidRecorder(recording.Recorder[SolidRecording]):
    def __init__(self, solid: Any) -> None:
        super().__init__(solid)
        self.pins = np.flatnonzero(solid.pinned)

    def frame(self) -> dict[str, Any]:
        solid = self.simulation
        inside = {"stress": solid.stress, "elastic_energy": solid.elastic_energy}
        return super().frame() | inside | {"held": -solid.nodes["force"], "density": solid.density}

    def _with_every_node(self, name: str, time: np.ndarray) -> np.ndarray:
        """Each frame, with a node that is not yet split off standing where its parent is."""
        frames = self.series(name, time)
        parents = self.simulation.parents
        stack = np.empty((len(frames), *self.simulation.rest.shape))
        source = np.arange(len(parents))
        for frame in reversed(range(len(frames))):
            while (later := source >= len(frames[frame])).any():
                source[later] = parents[source[later]]
            stack[frame] = frames[frame][source]
        return stack

    def _pin_force(self, held: np.ndarray) -> np.ndarray:
        """A pin that has been split still counts as one."""
        force = held.copy()
        parents = self.simulation.parents
        for node in reversed(range(len(self.frames[0]["held"]), len(force))):
            force[parents[node]] += force[node]
        return force[self.pins]

    def result(self, time: np.ndarray, diverged_at: float | None) -> SolidRecording:
        solid = self.simulation
        fields = self.fields(time, diverged_at)
        fields |= {name: self._with_every_node(name, time) for name in ("position", "velocity")}
        fields |= {name: np.array(self.series(name, time)) for name in ("stress", "elastic_energy")}
        fields |= {name: np.array(getattr(solid, name)) for name in ("pinned", "rest", "elements")}
        density = once_or_each([np.array([each]) for each in self.series("density", time)])
        pin_force = np.array([self._pin_force(held) for held in self.series("held", time)])
        mass = np.asarray(solid.mass) * (density / solid.density)
        return SolidRecording(**fields, mass=mass, pin_force=pin_force)
