"""How live scenes share a kernel with the notebook's cells."""

import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from IPython import get_ipython

PATIENCE = 2.0  # s for which a cell waits for a step to end


class Cells:
    """JupyterLab may answer widgets on a thread of their own, even while a cell runs.

    A cell must never see a world in the middle of a step. So a frame holds ``turn``, and none is
    begun while a cell is ``running``.
    """

    def __init__(self) -> None:
        self.shell = get_ipython()
        self.turn = threading.RLock()
        self.running = self.shell is not None  # this is made by a cell
        self._on_rerun: dict[str, list[Callable[[], None]]] = {}
        if self.shell:
            self.shell.events.register("pre_run_cell", self._begin)
            self.shell.events.register("post_run_cell", self._end)

    def _begin(self, cell: Any) -> None:
        self.running = True
        if self.turn.acquire(timeout=PATIENCE):
            self.turn.release()
        for close in self._on_rerun.pop(cell.cell_id, []):
            close()

    def _end(self, _: Any) -> None:
        self.running = False

    @property
    def _request(self) -> dict[str, Any]:
        kernel = getattr(self.shell, "kernel", None)
        return kernel.get_parent() if kernel else {}

    def when_run_again(self, close: Callable[[], None]) -> None:
        """Call a function when the present cell is next run."""
        if cell := self._request.get("metadata", {}).get("cellId"):
            self._on_rerun.setdefault(cell, []).append(close)

    @property
    def count(self) -> int | None:
        """The number of the present run of a cell."""
        return self.shell and self.shell.execution_count

    @property
    def unattended(self) -> bool:
        """Whether a program is running the notebook, as nbval does. It lets nobody type."""
        can_type = self._request.get("content", {}).get("allow_stdin", True)
        return not can_type and "VOILA_REQUEST_URL" not in os.environ


cells = cache(Cells)
