"""Stops a learner's function that never returns."""

import ctypes
import threading
import time
from typing import Any, Self

from physlib import progress

TICK = 0.1  # seconds between looks at it


class Endless(BaseException):
    """Raised inside the function. It is no ``Exception``, which the function might catch."""


class Watchdog:
    """Within ``with``, raises ``Endless`` if one call takes over ``limit`` seconds.

    Set ``call`` to a new object as each call begins, and to None as it ends. Only the processor's
    time counts, so a busy machine or a pause in a debugger does no harm. Nor does compiling count.
    """

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.call: object = None
        self._watched, self._ended = threading.current_thread(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: Any) -> None:
        self._ended.set()
        self._thread.join()

    def _watch(self) -> None:
        call, began = None, 0.0
        while not self._ended.wait(TICK):
            if self.call is None or self.call is not call or progress.is_compiling(self._watched):
                call, began = self.call, time.process_time()
            elif time.process_time() - began > self.limit:
                # Unlike a signal, this works on Windows and on any thread.
                thread = ctypes.c_ulong(self._watched.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Endless))
                return
