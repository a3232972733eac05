"""The decorators that hand a function to Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from physlib import progress
from physlib.compiling.caching import MachineCode
from physlib.compiling.linking import HelperCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

THREADS: int = numba.config.NUMBA_NUM_THREADS

# Dividing by zero gives inf or NaN, as in NumPy, so that a run can report that it blew up.
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}

# A helper's machine code is only ever called by other machine code. This halves the compile.
HELPER_OPTIONS = _OPTIONS | {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": HelperCompiler,
}


def kernel(function: Function, **options: Any) -> Function:
    """Compile ``function`` on its first call, and keep the result on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        compiled._cache = MachineCode(function)
    return compiled


def uncounted_kernel(function: Function) -> Function:
    """A kernel that makes no array or list of its own, so Numba need not count references."""
    return kernel(function, _nrt=False)


def lean_kernel(function: Function, **options: Any) -> Function:
    """An ``uncounted_kernel`` with all its helpers written into it, for the hottest loops.

    In it, a × b + c may become one instruction.
    """
    return kernel(function, _nrt=False, forceinline=True, fastmath={"contract"}, **options)


def helper(function: Function) -> Function:
    """Let kernels call ``function``, which becomes part of their machine code."""
    return register_jitable(**HELPER_OPTIONS)(function)


def announced(name: str) -> Callable[[Function], Function]:
    """Say so whenever this kernel has to be compiled, since that takes several seconds."""

    class Herald(event.Listener):
        def __init__(self, own: Any) -> None:
            self.own = own

        def on_start(self, news: Any) -> None:
            if name and news.data["dispatcher"] is self.own:
                progress.tell(f"Compiling {name}. This takes some seconds, and is then kept.")

        def on_end(self, news: Any) -> None:
            pass

    def decorate(compiled: Function) -> Function:
        event.register("numba:compile", Herald(compiled))
        return compiled

    return decorate
