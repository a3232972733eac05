"""Nodes joined by springs: a rope, a cloth, a jelly, or your own.

This is what a user holds: it checks and keeps the numbers. The physics is in ``springs.py``.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from physlib import checks
from physlib.attributes import assignable, read_only
from physlib.checks import ArrayLike
from physlib.forces.formula import Flow
from physlib.running import require_few_substeps
from physlib.soft import meshes, substeps
from physlib.soft.body import WORK_PER_CALL, SoftBody, checked_indices
from physlib.soft.recording import NetworkRecorder, NetworkRecording
from physlib.soft.springs import METHODS, Spring, SpringSettings, advance, kick_alone
from physlib.soft.wind import set_wind_drag


def _each(name: str, value: Any, count: int, unit: str, check: Callable[..., float]) -> np.ndarray:
    """One value for each of ``count`` things, of which the least must pass the ``check``."""
    values = checks.one_each(name, value, (count,), unit)
    if count:
        check(f"{name}[{values.argmin()}]" if np.ndim(value) else name, values.min(), unit)
    return values.copy()


class Network(SoftBody[NetworkRecording]):
    """``springs`` is (springs, 2) indices of nodes. The rest take one value, or one for each.

    ``mass`` is a node's (kg). ``stiffness`` (N/m), ``damping`` (N·s/m) and ``rest_length`` (m) are
    a spring's, which starts at its rest length by default. It tears when its strain passes
    ``tear_strain``. ``method`` is "springs", "xpbd", or the game shortcut "pbd".
    ``triangles`` is a surface to draw. In 3D it also catches the ``wind``, if one is given.
    ``more`` is for ``SoftBody``: velocity, gravity, forces, colliders, radius, substeps and world.
    All but the ``springs`` and the world can be assigned later.
    """

    springs: np.ndarray

    def __init__(
        self,
        position: ArrayLike,
        springs: ArrayLike,
        *,
        mass: ArrayLike = 1.0,
        stiffness: ArrayLike = 1000.0,
        damping: Any = 0.0,
        rest_length: ArrayLike = None,
        tear_strain: float | None = None,
        method: str = "springs",
        iterations: int = 1,
        triangles: ArrayLike = (),
        wind: Any = None,
        **more: Any,
    ) -> None:
        position = checks.points("position", position, "m")
        self.springs = checked_indices("springs", springs, 2, len(position))
        a, b = self.springs.T
        count = len(self.springs)
        if (a == b).any():
            raise ValueError(f"springs[{np.argmax(a == b)}] joins a node to itself")
        super().__init__(
            position, _each("mass", mass, len(position), "kg", checks.positive), **more
        )
        self._springs = Spring.zeros(count)
        self._springs["a"] = a
        self._springs["b"] = b
        self._torn_at = np.full(count, np.inf)
        self._torn_before = 0  # how many had torn when the surface was last listed
        self._multipliers = np.zeros(count)
        self._sums: dict[str, np.ndarray] = {}  # of the "stiffness" and "damping" at each node
        self._damping_time = 0.0  # the least c/k of any spring
        if rest_length is None:
            rest_length = np.linalg.norm(position[b] - position[a], axis=1)
        self.rest_length = rest_length
        self.stiffness = stiffness
        self.damping = damping
        self.tear_strain = tear_strain
        self.method = method
        self.iterations = iterations
        self.triangles = triangles
        self.wind = wind
        self._start = position.copy()
        self._join_world()

    @property
    def mass(self) -> np.ndarray:
        """Each node's (kg)."""
        return super().mass

    @mass.setter
    def mass(self, value: Any) -> None:
        self._set_mass(_each("mass", value, len(self._nodes), "kg", checks.positive))

    @assignable
    def rest_length(self, value: Any) -> np.ndarray:
        """Each spring's (m). Assign it to work a muscle."""
        values = _each("rest_length", value, len(self.springs), "m", checks.non_negative)
        self._springs["rest_length"] = values
        return values

    @assignable
    def stiffness(self, value: Any) -> np.ndarray:
        """Each spring's (N/m)."""
        return self._set_coefficient("stiffness", value, "N/m")

    @assignable
    def damping(self, value: Any) -> np.ndarray:
        """Each spring's (N·s/m)."""
        return self._set_coefficient("damping", value, "N·s/m")

    def _set_coefficient(self, name: str, value: Any, unit: str) -> np.ndarray:
        values = _each(name, value, len(self.springs), unit, checks.non_negative)
        self._springs[name] = values * np.isinf(self._torn_at)  # a torn spring stays torn
        sums = np.bincount(self.springs.ravel(), values.repeat(2), len(self._nodes))
        self._sums = self._sums | {name: sums}
        springy = self._springs[self._springs["stiffness"] > 0]
        self._damping_time = (springy["damping"] / springy["stiffness"]).min(initial=1.0)
        return values

    @assignable
    def tear_strain(self, value: float | None) -> float | None:
        """The stretch over the rest length at which a spring tears, or None."""
        return None if value is None else checks.positive("tear_strain", value)

    @assignable
    def method(self, value: str) -> str:
        """One of "springs", "xpbd" and "pbd"."""
        return checks.one_of("method", value, METHODS)

    @assignable
    def iterations(self, value: int) -> int:
        """Those of XPBD and PBD, in each substep."""
        return checks.count("iterations", value, 10_000)

    @assignable
    def triangles(self, value: Any) -> np.ndarray:
        """(triangles, 3) indices of nodes."""
        triangles = checked_indices("triangles", value, 3, len(self._nodes))
        self._require_surface(vars(self).get("wind"), triangles)
        self._sides: np.ndarray | None = None
        self._known_surface = None
        return triangles

    @assignable
    def wind(self, value: Any) -> Any:
        """A velocity (m/s) or a ``Flow``. None is a vacuum."""
        self._require_surface(value, self.triangles)
        if isinstance(value, Flow):
            value.at(np.zeros(3))  # which refuses a flow in 2D
        elif value is not None:
            return np.array(checks.vector("wind", value, 3, "m/s"))
        return value

    def _require_surface(self, wind: Any, triangles: np.ndarray) -> None:
        if wind is not None and (self.dimensions == 2 or not len(triangles)):
            raise ValueError("wind needs triangles in 3D: otherwise use forces.drag(c, wind=...)")

    @property
    def torn_at(self) -> np.ndarray:
        """When each spring tore (s), or infinity."""
        return read_only("torn_at", self._torn_at.copy())

    @property
    def tension(self) -> np.ndarray:
        """In each spring, by Hooke's law (N)."""
        lengths = np.linalg.norm(np.diff(self.position[self.springs], axis=1)[:, 0], axis=1)
        return self._springs["stiffness"] * (lengths - self.rest_length)

    @property
    def stable_step(self) -> float:
        """A substep (s) that is sure to be stable for the method "springs"."""
        inverse_mass = self._nodes["inverse_mass"]
        return substeps.stable_step(self._sums["stiffness"], self._sums["damping"], inverse_mass)

    @property
    def sides(self) -> np.ndarray:
        """The spring along each side of each triangle, or one past the last if there is none."""
        if self._sides is None:
            self._sides = meshes.springs_along_sides(self.triangles, self.springs, len(self._nodes))
        return read_only("sides", self._sides)

    @property
    def triangle_torn_at(self) -> np.ndarray:
        """When each triangle first lost a side (s), or infinity."""
        if not np.isfinite(self._torn_at).any():
            return np.full(len(self.triangles), np.inf)
        return np.append(self._torn_at, np.inf)[self.sides].min(axis=1)

    def cut(self, which: ArrayLike) -> None:
        """Tear some springs now. ``which`` is a mask over ``springs``, or their indices."""
        chosen = self._chosen(which, "spring", len(self.springs))
        self._springs["stiffness"][chosen] = self._springs["damping"][chosen] = 0
        self._torn_at[chosen] = np.minimum(self._torn_at[chosen], self.time)

    def substeps_for(self, dt: float) -> int:
        """How many a step of ``dt`` takes.

        Springs take enough to be stable, and XPBD enough to be about as stiff as it should be.
        Where it is cheap, both take more, to follow every vibration that lasts.
        """
        if self.substeps:
            return self.substeps
        stiffness_over_mass = (self._sums["stiffness"] * self._nodes["inverse_mass"]).max()
        highest = math.sqrt(2 * stiffness_over_mass)
        lasting = substeps.lasting_frequency(highest, self._damping_time)
        if self.method == "springs":
            rates = substeps.rates_for_springs(self.stable_step, lasting)
        else:
            rates = substeps.rates_for_xpbd(stiffness_over_mass, lasting, len(self.springs))
        advice = 'use softer springs, a shorter dt or method="xpbd"'
        require_few_substeps(dt, dt * rates.needed, advice)
        if self.world is not None:
            rates = rates._replace(accurate=min(rates.accurate, substeps.MOST_IN_A_WORLD))
        visits = len(self.springs) * self.iterations + len(self._nodes)
        return math.ceil(dt * rates.chosen(visits))

    def _settings(self) -> SpringSettings:
        return SpringSettings(
            method=METHODS.index(self.method),
            verlet=self.method == "springs" and not self.substeps,
            iterations=self.iterations,
            tear_strain=self.tear_strain or math.inf,
            radius=self.radius,
            obstacles=self._obstacles,
            torn_at=self._torn_at,
            multipliers=self._multipliers,
        )

    def _apply_wind(self, time: float) -> None:
        if self.wind is None:
            self._nodes["wind_drag"] = 0
            return
        if isinstance(self.wind, Flow):
            self._nodes["wind"] = self.wind.at(self._nodes["position"], time)
        else:
            self._nodes["wind"] = self.wind
        intact = np.asarray(self.triangles)[np.isinf(self.triangle_torn_at)]
        set_wind_drag(self._nodes, intact)

    def _saved(self) -> dict[str, Any]:
        saved = super()._saved()
        if self.tear_strain:
            saved |= {"_springs": self._springs.copy(), "_torn_at": self._torn_at.copy()}
        return saved

    def _advance(self, dt: float) -> None:
        settings = self._settings()
        total = self.substeps_for(dt)
        h = dt / total
        per_call = 1 + WORK_PER_CALL // (len(self.springs) * self.iterations + 1)
        done = 0
        while done < total:
            time = self.time + done * h
            count = min(per_call, total - done)
            self._apply_wind(time)
            # The wind's drag depends on the speed, so find it again before that has changed much.
            drag_per_substep = 0 if self.wind is None else self._nodes["wind_drag"].max() * h
            if drag_per_substep * count > 1:
                count = math.ceil(1 / drag_per_substep)
            advance(self._nodes, self._springs, settings, time, h, count)
            done += count

    def _own_recorder(self) -> NetworkRecorder:
        return NetworkRecorder(self)

    def _begin_step(self, dt: float) -> int:
        self._step_settings = self._settings()
        self._wind_holds = 0.0  # s, until its drag must be found again
        self._notice_tears()
        return self.substeps_for(dt)

    def _kick(self, time: float, h: float) -> None:
        if self._wind_holds <= 0:
            self._apply_wind(time)
            drag = self._nodes["wind_drag"].max()
            self._wind_holds = 1 / drag if drag else math.inf
        self._wind_holds -= h
        kick_alone(self._nodes, self._springs, self._step_settings, time + h / 2, h)

    def _between_substeps(self) -> float:
        if self.tear_strain:
            self._notice_tears()
        return math.inf

    def _notice_tears(self) -> None:
        torn = np.count_nonzero(self._torn_at < np.inf)
        if torn != self._torn_before:
            self._torn_before = torn
            self._known_surface = None

    def _surface(self) -> meshes.Surface:
        """The whole triangles, and each whole spring that is not just one of the sheet's own."""
        if self._known_surface is None:
            triangles = np.asarray(self.triangles)
            is_string = ~np.isin(self.springs, triangles).all(axis=1)
            whole = np.isinf(self.triangle_torn_at)
            is_string = np.append(is_string, False)
            is_string[self.sides[~whole]] = True  # the threads that are left round a hole
            strings = np.asarray(self.springs)[is_string[:-1] & np.isinf(self._torn_at)]
            self._known_surface = meshes.surface_of(self._start, triangles[whole], strings)
        return self._known_surface
