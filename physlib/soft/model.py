"""A solid as its solvers see it: the arrays of its mesh, its material, and sums over its elements.

The symbols are those of ``elements.py``. The one new thing is the *stiffness matrix* K, which says
how fast each node's force falls as each node moves. Implicit steps need it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from physlib import rotations
from physlib.compiling.records import Records
from physlib.soft import stresses
from physlib.soft.assembly import Assembler
from physlib.soft.elements import ElementSettings, Mesh, stable_step
from physlib.soft.materials import ConstitutiveModel
from physlib.soft.nodes import Node


def omega_squared_bound(gradients: np.ndarray, mu: float, lam: float, density: float) -> np.ndarray:
    """No vibration of an element at rest has a greater ω² (1/s²) than n c² Σ|g|².

    Here n is the number of its corners, and c = √((λ + 2μ)/ρ) is the speed of sound in it,
    for the density ρ. The sum is over its corners.
    Source: Flanagan and Belytschko (1984).
    """
    corner_count = gradients.shape[1]
    return corner_count * (max(lam, 0) + 2 * mu) / density * (gradients**2).sum(axis=(1, 2))


@dataclass
class History:
    """What one implicit step hands on to the next. It starts afresh after any change by hand."""

    acceleration: np.ndarray | None = None  # m/s², from elements and contacts, as the step ended
    normal_force: np.ndarray | None = None  # N, between each node and each of its tangent planes
    slowest_mode: tuple[float, bool] | None = None  # the lowest ω, from ``stiff.slowest_mode``
    has_stepped: bool = False


@dataclass
class Model:
    """The arrays are the solid's own, so a solver that moves these nodes moves the solid."""

    mesh: Mesh
    material: ConstitutiveModel
    settings: ElementSettings
    implicit_damping: float  # s: what implicit steps use in place of the settings' damping
    rest: np.ndarray  # (nodes, d): the positions at which nothing is strained (m)
    mass: np.ndarray  # (nodes,), in kg
    connectivity: np.ndarray  # (elements, corners): the indices of each element's nodes
    gradients: np.ndarray  # (elements, corners, d): those of the shape functions (1/m)
    assembler: Assembler  # adds up the elements' small matrices into one sparse matrix
    history: History

    @property
    def nodes(self) -> Records[Node]:
        return self.mesh.nodes

    @property
    def dimensions(self) -> int:
        return self.rest.shape[1]

    @property
    def pinned(self) -> np.ndarray:
        return self.nodes["inverse_mass"] == 0

    @property
    def has_obstacles(self) -> bool:
        return len(self.mesh.obstacles.shapes) > 0

    @property
    def volumes(self) -> np.ndarray:
        """Each element's, at rest (m³)."""
        return self.mesh.elements["volume"]

    @property
    def omega_squared(self) -> np.ndarray:
        """A bound on each element's angular frequency at rest, squared (1/s²)."""
        return self.mesh.elements["omega_squared"]

    @property
    def stable_step(self) -> float:
        """An explicit substep (s) that is sure to be stable, at small strains."""
        return float(stable_step(self.omega_squared.max(), self.settings.damping))

    def gradient_of(self, field: str) -> np.ndarray:
        """Σ x gᵀ for each element. That is F for the nodes' "position", and Ḟ for "velocity"."""
        # e is the element, a is its corner, and i and j are the row and the column.
        return np.einsum("eai,eaj->eij", self.nodes[field][self.connectivity], self.gradients)

    def find_forces(self, settings: ElementSettings) -> np.ndarray:
        """Bring each element's F and P up to date. Returns the force on each node (N)."""
        self.material.advance(self.mesh, settings, 0.0, 0.0)  # with no time left, nothing moves
        return self.nodes["force"]

    def find_elastic_forces(self) -> np.ndarray:
        """The same, without damping."""
        return self.find_forces(self.settings._replace(damping=0.0))

    # The rest read what the elements noted when the forces were last found.

    def matrices(self, field: str) -> np.ndarray:
        """A field of the elements, as (elements, rows, columns)."""
        columns = self.mesh.elements[field].reshape(-1, self.dimensions, self.dimensions)
        return columns.swapaxes(1, 2)

    def rotations(self) -> np.ndarray:
        """Each element's R, as a matrix. It is the identity unless the material is corotated."""
        return rotations.matrices(self.mesh.elements["rotation"])

    def cauchy_stress(self) -> np.ndarray:
        """The true stress in each element (Pa). A linear material's is just P, rotated by R."""
        P = self.matrices("piola_stress")
        if not self.material.is_linear:
            return stresses.cauchy(P, self.matrices("deformation_gradient"))
        R = self.rotations()
        return R @ P @ R.swapaxes(1, 2)

    def elastic_energy(self) -> float:
        """Σ V Ψ over the elements (J)."""
        F = self.matrices("deformation_gradient")
        energy_density = self.material.energy_at(F, self.settings.mu, self.settings.lam)
        return float(self.volumes @ energy_density[:, 0])

    def tangent(self, F: np.ndarray) -> np.ndarray:
        """∂P/∂F (Pa) at each F: a row for each entry of P, and a column for each entry of F."""
        entries = self.material.tangent_at(F, self.settings.mu, self.settings.lam)
        return entries.reshape(len(F), self.dimensions**2, -1)

    def stiffness_matrix(
        self, tangent: np.ndarray, R: np.ndarray, of_nodes: np.ndarray
    ) -> sparse.csc_array:
        """K = Σ V Bᵀ (∂P/∂F) B over the elements, plus a d × d block for each node (N/m).

        This is the chain rule. B says how the entries of RᵀF change as the corners move, with R
        held fixed. ``of_nodes`` holds the blocks, by which inertia and contacts join the matrix.
        """
        # Moving corner a of element e along axis m changes entry (i, j) of RᵀF by R_mi g_aj.
        B = np.einsum("emi,eaj->eijam", R, self.gradients)
        B = B.reshape(len(B), self.dimensions**2, -1)
        of_elements = B.swapaxes(1, 2) @ (self.volumes[:, None, None] * tangent) @ B
        return self.assembler.matrix(of_elements, of_nodes, self.pinned)
