"""An elastic solid, made of triangles or tetrahedra.

This is what a user holds: it checks and keeps the numbers, and hands them to a solver as a
``Model``. The physics is in ``elements.py``, ``newton.py`` and ``cracks.py``.
"""

import copy
import math
from typing import Any

import numpy as np

from physlib import checks
from physlib.attributes import assignable, read_only
from physlib.checks import ArrayLike, VectorLike
from physlib.rotations import checked_rotation
from physlib.running import BlewUp, require_few_substeps
from physlib.soft import cracks, materials, meshes, stiff
from physlib.soft.assembly import Assembler
from physlib.soft.body import WORK_PER_CALL, SoftBody, checked_indices
from physlib.soft.elements import (
    BETWEEN_CRACKS,
    Element,
    ElementCorner,
    ElementSettings,
    Mesh,
    present_stable_step,
)
from physlib.soft.model import History, Model, omega_squared_bound
from physlib.soft.newton import NewtonSolve, backward_euler, equilibrium
from physlib.soft.nodes import kick_alone
from physlib.soft.penalty import move_clear
from physlib.soft.polar import polar_rotations
from physlib.soft.recording import SolidRecorder, SolidRecording
from physlib.soft.substeps import (
    MOST_IN_A_WORLD,
    SPRINGS_LEAST_RATE,
    VERLET_PHASE,
    lasting_frequency,
)

BUDGET = 1e6  # elements × substeps in a second: what accuracy may cost, where stability needs less
SETTLING_ROUNDS = 30


class Solid(SoftBody[SolidRecording]):
    """``nodes`` (m) is its shape at rest, and ``elements`` has 3 indices each in 2D, or 4 in 3D.

    ``young`` is in Pa and ``density`` in kg/m³. In 2D it is a plate of this ``thickness`` (m).
    ``material`` is "neo-hookean", "corotated", "linear", or your own energy: see ``materials.py``.
    ``damping`` (s) gives a vibration the damping ratio damping × ω/2. By default it quiets only
    single elements. It cracks where the principal stress passes ``strength`` (Pa).
    ``method`` is "explicit" or "implicit", which is backward Euler and drains energy. By default
    it is explicit, but a very stiff solid takes long steps that keep its energy: see ``stiff.py``.
    ``more`` is for ``SoftBody``: velocity, gravity, forces, colliders, radius, substeps and world.
    """

    material: str | materials.Energy
    thickness: float

    def __init__(
        self,
        nodes: ArrayLike,
        elements: ArrayLike,
        *,
        young: float = 1e6,
        poisson: float = 0.3,
        density: float = 1000.0,
        thickness: float = 1.0,
        material: str | materials.Energy = "neo-hookean",
        damping: float | None = None,
        strength: float | None = None,
        method: str | None = None,
        **more: Any,
    ) -> None:
        self._rest = checks.points("nodes", nodes, "m").copy()
        count, size = self._rest.shape
        self._connectivity = checked_indices("elements", elements, size + 1, count)
        if len(unused := np.setdiff1d(np.arange(count), self._connectivity)):
            raise ValueError(f"nodes[{unused[0]}] is in no element, so it has no mass")
        volumes, self._gradients = meshes.volumes_and_gradients(self._rest, self._connectivity)
        self.thickness = checks.positive("thickness", thickness, "m")
        if not callable(material):
            checks.one_of("material", material, materials.ENERGIES)
        self.material = material
        energy = material if callable(material) else materials.ENERGIES[material]
        self._material = materials.material_for(energy, size)
        self._elements = Element.zeros(len(volumes), size)
        self._elements["volume"] = volumes * (self.thickness if size == 2 else 1)
        self._elements["rotation"] = checked_rotation(None, size)
        self._parents = np.arange(count)
        self._joined_facets: np.ndarray | None = None  # found when it first cracks
        self._assembler = Assembler(self._connectivity)
        self._known_settings: ElementSettings | None = None
        self._history = History()

        self.young = young
        self.poisson = poisson
        self.damping = damping
        self.strength = strength
        super().__init__(self._rest, np.ones(count), **more)
        self.method = method
        self.density = density
        self._list_corners()
        self._since_crack = 0  # substeps
        self._join_world()

    @assignable
    def young(self, value: float) -> float:
        """Young's modulus (Pa)."""
        return checks.positive("young", value, "Pa")

    @assignable
    def poisson(self, value: float) -> float:
        """Poisson's ratio."""
        return materials.checked_poisson(value)

    @assignable
    def density(self, value: float) -> float:
        """In kg/m³."""
        density = checks.positive("density", value, "kg/m³")
        self._set_mass(self._masses(density))
        return density

    @assignable
    def damping(self, value: float | None) -> float | None:
        """In s. With None, it quiets only single elements."""
        return None if value is None else checks.non_negative("damping", value, "s")

    @assignable
    def strength(self, value: float | None) -> float | None:
        """The principal stress (Pa) at which it cracks, or None."""
        return None if value is None else checks.positive("strength", value, "Pa")

    @assignable
    def method(self, value: str | None) -> str | None:
        """Either "explicit" or "implicit". With None, it chooses. In a world it is explicit."""
        if value == "implicit" and self.world is not None:
            allowed = '"explicit" or None, since a solid in a world takes explicit substeps'
            raise checks.refuse("method", value, "", allowed)
        return None if value is None else checks.one_of("method", value, ("explicit", "implicit"))

    def _assigned(self, name: str) -> None:
        self._known_settings = None
        if name not in ("gravity", "forces"):
            self._history = History()

    def pin(self, which: ArrayLike, velocity: VectorLike = None, *, to: Any = None) -> None:
        before = self.pinned
        super().pin(which, velocity, to=to)
        if (self.pinned != before).any():
            self._history = History()

    def unpin(self, which: ArrayLike) -> None:
        super().unpin(which)
        self._history = History()

    @property
    def rest(self) -> np.ndarray:
        """Where its nodes are when nothing strains it (m)."""
        return read_only("rest", self._rest)

    @property
    def elements(self) -> np.ndarray:
        """Each element's nodes. A crack gives some of them new ones."""
        return read_only("elements", self._connectivity)

    @property
    def parents(self) -> np.ndarray:
        """The node that each was split from, or itself."""
        return read_only("parents", self._parents)

    @property
    def stable_step(self) -> float:
        """A substep (s) that is sure to be stable for the explicit method, at small strains."""
        return self._model().stable_step

    @property
    def deformation(self) -> np.ndarray:
        """The deformation gradient F of each element: (elements, d, d)."""
        return self._model().gradient_of("position")

    @property
    def stress(self) -> np.ndarray:
        """The Cauchy, or true, stress in each element (Pa), P Fᵀ / det F: (elements, d, d)."""
        model = self._model()
        model.find_elastic_forces()
        return model.cauchy_stress()

    @property
    def elastic_force(self) -> np.ndarray:
        """What the elements do to each node (N). At a pin, the pin holds against it."""
        return self._model().find_elastic_forces().copy()

    @property
    def elastic_energy(self) -> float:
        """Σ V Ψ (J)."""
        model = self._model()
        model.find_elastic_forces()
        return model.elastic_energy()

    @property
    def pieces(self) -> np.ndarray:
        """The number of the piece that each element is in."""
        return meshes.pieces(self._connectivity)

    def settle(self, gravity: VectorLike = None) -> None:
        """Move to static equilibrium under the loads. ``gravity`` is its own, unless given."""
        if self.world is not None:
            raise ValueError("settle cannot balance a world's bodies: give it damping, and run it")
        gravity = self.gravity if gravity is None else gravity
        gravity = checks.vector("gravity", gravity, self.dimensions, "m/s²")
        meshes.require_held(self._rest, self._connectivity, self.pinned)
        with self._all_or_nothing():
            self._nodes["velocity"][~self.pinned] = 0
            load = (
                self._field and self._field.step(self._things(), gravity, self.time, 1e-9, 1).load()
            )
            self._apply_forces(np.array(gravity), load)
            # A curved collider is flat to one solve, so it takes several to slide round it.
            for _ in range(SETTLING_ROUNDS if self.colliders else 1):
                before = self.position
                if not NewtonSolve(self._model(), equilibrium(self.velocity)).solve():
                    raise ValueError(
                        "no balance was found: the load may be too much for the material"
                    )
                if np.abs(self.position - before).max() < 1e-7 * np.ptp(before, axis=0).max():
                    break
            self._history = History()

    def _model(self) -> Model:
        """What the solvers need. It holds until the next assignment or crack."""
        settings = self._settings()
        # Bathe's method quiets single elements by itself, so by default it gets no damping.
        by_default = self.damping is None and not self.method
        return Model(
            mesh=Mesh(self._nodes, self._elements, self._corners, self._obstacles),
            material=self._material,
            settings=settings,
            implicit_damping=0.0 if by_default else settings.damping,
            rest=self._rest,
            mass=self._mass,
            connectivity=self._connectivity,
            gradients=self._gradients,
            assembler=self._assembler,
            history=self._history,
        )

    def _settings(self) -> ElementSettings:
        """The numbers that the kernels use, with the defaults worked out."""
        if self._known_settings:
            return self._known_settings
        mu, lam = materials.lame(self.young, self.poisson, self.dimensions)
        omega_squared = omega_squared_bound(self._gradients, mu, lam, self.density)
        self._elements["omega_squared"] = omega_squared
        highest = math.sqrt(omega_squared.max())
        damping = 0.3 / highest if self.damping is None else self.damping
        accurate_substep = VERLET_PHASE / lasting_frequency(highest, damping)
        self._known_settings = ElementSettings(
            mu=mu,
            lam=lam,
            corotated=self.material == "corotated",
            stiffens=not self._material.is_linear,
            rayleigh=self.method == "implicit" or self.material == "linear",
            damping=damping,
            velocity_lag=0.0,
            longest_substep=max(accurate_substep, len(self._elements) / BUDGET),
            strength=self.strength or math.inf,
            radius=self.radius,
            most_substeps=1 + WORK_PER_CALL // len(self._elements),
        )
        return self._known_settings

    def _masses(self, density: float) -> np.ndarray:
        return meshes.lumped_masses(self._connectivity, self._elements["volume"] * density)

    def _list_corners(self) -> None:
        self._corners = ElementCorner.zeros(self._connectivity.size, self.dimensions)
        self._corners["node"] = self._connectivity.ravel()
        self._corners["gradient"] = self._gradients.reshape(-1, self.dimensions)

    def _placed(self) -> None:
        """After a jump, the search for each element's rotation needs a new start."""
        self._history = History()
        if self.material == "corotated":
            self._elements["rotation"] = polar_rotations(self.deformation)

    def _saved(self) -> dict[str, Any]:
        return super()._saved() | {"_history": copy.copy(self._history)}

    def _start_clear(self) -> None:
        """A loose solid that starts inside a collider is moved out of it as a whole."""
        if not self._history.has_stepped and self.colliders and not self.pinned.any():
            move_clear(self._model())
        self._history.has_stepped = True

    def _advance(self, dt: float) -> None:
        self._start_clear()
        count = self.substeps or 1
        if self.method == "implicit":
            for _ in range(count):
                self._step_backward_euler(dt / count)
        elif not self.method and not self.strength and dt > stiff.BURST * self.stable_step:
            for _ in range(count):
                stiff.advance(self._model(), dt / count, self._step_explicitly)
        else:
            self._step_explicitly(dt, dt / count if self.substeps else 0.0)

    def _step_backward_euler(self, h: float) -> None:
        model = self._model()
        NewtonSolve(model, backward_euler(self._nodes["velocity"], h)).solve()
        model.find_elastic_forces()
        self._crack(model)

    def _step_explicitly(self, dt: float, fixed_h: float = 0.0) -> None:
        if not fixed_h:
            advice = 'use a shorter dt or method="implicit"'
            require_few_substeps(dt, dt / self.stable_step, advice)
        self._history.acceleration = None
        self._nodes["clearance"] = 0
        time_left = dt
        while time_left > 0:
            model = self._model()
            time_left = model.material.advance(model.mesh, model.settings, time_left, fixed_h)
            if math.isnan(time_left):
                raise BlewUp(f"the solid blew up at {self.time:.3g} s: give it more substeps")
            self._crack(model)

    def _crack(self, model: Model) -> None:
        """Take the steps of ``cracks.py``, unless no element's stress is near the strength."""
        if not self.strength:
            return
        if (self._elements["piola_stress"] ** 2).sum(axis=1).max() <= self.strength**2:
            return
        connectivity = self._connectivity
        stress = cracks.stress_at_nodes(connectivity, model.volumes, model.cauchy_stress())
        overloaded = cracks.overloaded_nodes(stress, self.strength, self.pinned)
        if not len(overloaded):
            return
        joined = self._joined_facets
        if joined is None:
            joined, _ = meshes.facets(connectivity)
        position = self._nodes["position"]
        cut = cracks.facets_to_cut(joined, connectivity, position, stress, overloaded)
        self._joined_facets = joined[~cut]
        self._connectivity, origins = cracks.split_nodes(self._joined_facets, connectivity)
        if len(origins) > len(self._nodes):
            self._copy_nodes(origins)

    def _copy_nodes(self, origins: np.ndarray) -> None:
        """Make each node a copy of its origin. The copies divide its mass and its load."""
        old_mass = self._mass
        self._nodes = self._nodes[origins]
        self._rest = self._rest[origins]
        self._parents = np.append(self._parents, origins[len(old_mass) :])
        self._set_mass(self._masses(self.density))
        self._loads = self._loads[origins] * (self._mass / old_mass[origins])[:, None]
        self._list_corners()
        self._assembler = Assembler(self._connectivity)
        anchored = np.flatnonzero(np.isin(origins, list(self._anchors))).tolist()
        self._anchors = {node: self._anchors[origins[node]] for node in anchored}
        self._known_surface = None

    def _own_recorder(self) -> SolidRecorder:
        return SolidRecorder(self)

    def _begin_step(self, dt: float) -> int:
        if not self.substeps:
            advice = "a solid in a world takes explicit ones, so make it softer, or a rigid body"
            require_few_substeps(dt, dt / self.stable_step, advice)
        self._start_clear()
        self._step_model = self._model()
        self._step_model.find_elastic_forces()  # which notes how stretched each element is
        accurate = 1 / self._settings().longest_substep
        return math.ceil(dt * min(max(accurate, SPRINGS_LEAST_RATE), MOST_IN_A_WORLD))

    def _kick(self, time: float, h: float) -> None:
        model = self._step_model
        model.material.advance(model.mesh, model.settings, 0.0, 0.0)  # the forces alone
        kick_alone(self._nodes, h)

    def _between_substeps(self) -> float:
        self._since_crack += 1
        if self.strength and self._since_crack >= BETWEEN_CRACKS:
            self._since_crack = 0
            self._crack(self._step_model)
            self._step_model = self._model()
        settings = self._step_model.settings
        return present_stable_step(self._elements, settings.stiffens, settings.damping)

    def _surface(self) -> meshes.Surface:
        if self._known_surface is None:
            outside = self._connectivity
            if self.dimensions == 3:
                outside, _ = meshes.boundary(self._rest, self._connectivity)
            self._known_surface = meshes.surface_of(self._rest, outside, outside[:0, :2])
        return self._known_surface
