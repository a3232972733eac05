"""The widget on which a match is played. It draws and asks; the kernel decides."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from physlib.view.player import BROWSER

_FILES = "elements.js", "table.js", "controls.js", "line.js", "board.js"


class Board(anywidget.AnyWidget):
    """Shows ``shown``, and hands each request from the browser to ``act``, as keywords."""

    _esm = "\n".join((BROWSER / "match" / name).read_text("utf-8") for name in _FILES)
    _css = (BROWSER / "match" / "board.css").read_text("utf-8")
    shown = traitlets.Dict().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)  # its own id, by which the browser finds its kernel

    def __init__(self, act: Callable[..., Any]) -> None:
        super().__init__()
        self.name = self.model_id
        self._act = act
        self.on_msg(self._answer)

    def _answer(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        """Every request is answered, so that silence can only mean a busy or dead kernel."""
        try:
            answer = {"result": self._act(**message["request"])}
        except Exception as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        self.send({"id": message["id"], **answer})
