"""A world's run, frame by frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from physlib import recording
from physlib.rigid.body import Body
from physlib.rigid.joints import Joint
from physlib.rotations import matrices
from physlib.simulation import Simulation

FIELDS = ("position", "rotation", "velocity", "spin", "asleep")


class Link(NamedTuple):
    """A joint: its bodies' two columns, and its two anchors, each from that body's centre.

    ``frames`` is when it was there. ``axis`` is a slider's, in the first body's axes.
    """

    kind: str
    columns: list[int]
    anchors: np.ndarray
    frames: slice
    axis: np.ndarray


@dataclass(frozen=True, eq=False)
class Recording(recording.Recording):
    """Each array is (frames, bodies, ...), with a column for each of ``bodies``, the static too.

    A body that is not yet added, or is already removed, is NaN. ``rotation`` is (cos, sin) in 2D
    and a quaternion in 3D. ``links`` has one entry for each joint.
    ``contacts`` is (frames, points, dimensions), if it was asked for. ``inertia`` (kg·m²) is like
    ``mass``, and both are 0 for a body that is not dynamic.
    """

    center: np.ndarray
    rotation: np.ndarray
    spin: np.ndarray
    asleep: np.ndarray
    bodies: list[Body]
    links: list[Link]
    contacts: np.ndarray | None
    inertia: np.ndarray

    def column(self, body: Body) -> int:
        return self.bodies.index(body)

    def ends_of(self, link: Link) -> np.ndarray:
        """A joint's two ends in the world: (frames, 2, dimensions). NaN if it is not there."""
        arms = np.einsum("feij,ej->fei", self.matrices[:, link.columns], link.anchors)
        ends = np.full_like(arms, np.nan)
        ends[link.frames] = (self.center[:, link.columns] + arms)[link.frames]
        return ends

    @cached_property
    def matrices(self) -> np.ndarray:
        """The rotations, as (frames, bodies, dimensions, dimensions)."""
        return matrices(self.rotation)

    @cached_property
    def angle(self) -> np.ndarray:
        """In 2D, how far each is turned (rad), counting whole turns."""
        angle = np.arctan2(self.rotation[..., 1], self.rotation[..., 0])
        return np.unwrap(np.nan_to_num(angle), axis=0) + 0 * angle

    @cached_property
    def angular_momentum(self) -> np.ndarray:
        """I ω for each body, about its own centre, in the world's axes (kg·m²/s)."""
        if self.spin.ndim == 2:
            return self.inertia * self.spin
        R = self.matrices
        return (R @ self.inertia @ R.swapaxes(-1, -2) @ self.spin[..., None])[..., 0]

    @property
    def kinetic_energy(self) -> np.ndarray:
        """Σ ½mv² + ½ ω·Iω in each frame (J)."""
        turning = np.nansum((self.angular_momentum * self.spin).reshape(len(self.time), -1), axis=1)
        return super().kinetic_energy + turning / 2

    def _centers(self) -> np.ndarray:
        return self.center


class Recorder(recording.Recorder[Recording]):
    """Takes a world's frames. With ``contacts``, it also notes where the bodies touch."""

    def __init__(self, world: Simulation[Recording], contacts: bool) -> None:
        super().__init__(world)
        self.contacts = contacts
        self.version = -1  # the world's, when its bodies and joints were last noted
        self.columns: dict[Body, int] = {}
        self.links: dict[Joint, Link] = {}
        self.mass_properties: dict[str, np.ndarray] = {}

    def _note_newcomers(self) -> None:
        columns = self.columns
        bodies = self.simulation.bodies
        self.slots = np.array([body.slot for body in bodies], int)
        self.places = np.array([columns.setdefault(body, len(columns)) for body in bodies], int)
        now = len(self.frames)
        for joint, link in self.links.items():
            if joint.removed and link.frames.stop is None:
                self.links[joint] = link._replace(frames=slice(link.frames.start, now))
        for joint in self.simulation.joints:
            anchors = np.array([joint.record.anchor_a, joint.record.anchor_b])
            ends = [columns[joint.a], columns[joint.b]]
            axis = np.array(joint.record.axis_a)
            self.links.setdefault(joint, Link(joint.kind, ends, anchors, slice(now, None), axis))
        dimensions = self.simulation.dimensions
        for name, shape in ("mass", ()), ("inertia", () if dimensions == 2 else (3, 3)):
            values = np.reshape([getattr(body, name) for body in columns], (-1, *shape))
            self.mass_properties[name] = np.nan_to_num(values, posinf=0)

    def frame(self) -> dict[str, Any]:
        world = self.simulation
        if self.version != world.version:
            self.version = world.version
            self._note_newcomers()
        frame = {name: world.records[name][self.slots] for name in FIELDS}
        touches = world.contacts if self.contacts else []
        frame["contacts"] = [point for touch in touches for point in touch.points]
        return frame | self.mass_properties | {"places": self.places}

    def frame_bytes(self, duration: float, dt: float) -> int:
        frame = self.frame()
        return sum(frame[name].nbytes for name in FIELDS)

    def _stacked(self, name: str, time: np.ndarray) -> np.ndarray:
        """One quantity, with each body in its own column."""
        frames = self.series(name, time)
        stack = np.full((len(frames), len(self.columns), *frames[0].shape[1:]), np.nan)
        for row, places, values in zip(stack, self.series("places", time), frames, strict=True):
            row[places] = values
        return stack

    def _mass_property(self, name: str, time: np.ndarray) -> np.ndarray:
        """Each body's mass or inertia. One that is added later has the same from the start."""
        frames = self.series(name, time)
        last = self.mass_properties[name]
        whole = {id(each): each for each in frames}
        whole = {key: np.concatenate([each, last[len(each) :]]) for key, each in whole.items()}
        return recording.once_or_each([whole[id(each)] for each in frames])

    def result(self, time: np.ndarray, diverged_at: float | None) -> Recording:
        dimensions = self.simulation.dimensions
        bodies = list(self.columns)
        center, rotation, velocity, spin, asleep = (self._stacked(name, time) for name in FIELDS)
        centroids = np.array([body.shape.centroid for body in bodies]).reshape(center.shape[1:])
        arms = (matrices(rotation) @ centroids[..., None])[..., 0] if centroids.any() else 0
        contacts = None
        if self.contacts:
            found = self.series("contacts", time)
            contacts = recording.padded([np.reshape(points, (-1, dimensions)) for points in found])
        return Recording(
            **self.fields(time, diverged_at),
            position=center - arms,
            velocity=velocity,
            mass=self._mass_property("mass", time),
            inertia=self._mass_property("inertia", time),
            center=center,
            rotation=rotation,
            spin=spin[..., 0] if dimensions == 2 else spin,
            asleep=asleep > 0,
            bodies=bodies,
            links=list(self.links.values()),
            contacts=contacts,
        )
