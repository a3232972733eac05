"""The start of a live scene, kept so that Reset can put it back.

A copy would not do, since a learner's functions know the car, the ball and the score by their
own names. So everything is put back *in place*: the simulations, with the same bodies and joints,
and whatever the learner's functions can reach.
"""

import dis
import functools
import inspect
import io
import pickle
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from physlib import forces, geometry, particles, rigid
from physlib.simulation import Simulation

_LIBRARIES = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")]
_LIBRARIES.append(Path(__file__).parents[2])
_HANDLES = Simulation | rigid.Body | rigid.Joint  # what a learner holds of a simulation


@functools.cache
def is_learners(file: str) -> bool:
    """Whether code is from a cell or a file of the learner's own, and not from a library."""
    return not file.startswith("<frozen") and not any(map(Path(file).is_relative_to, _LIBRARIES))


def _is_learners_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    return name == "__main__" or (file is not None and is_learners(file))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, and of the functions and comprehensions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _stays_itself(thing: Any) -> bool:
    """Shapes and forces never change, and a learner's function cannot be pickled."""
    is_ours = type(getattr(thing, "__self__", thing)).__module__.startswith("physlib.")
    return isinstance(thing, geometry.Shape | forces.Force) or (callable(thing) and not is_ours)


class _Engines:
    """The states of some simulations, pickled, but with each body and joint left as itself."""

    def __init__(self, handles: list[Any]) -> None:
        self.handles = {id(handle): handle for handle in handles}
        self.kept: dict[int, Any] = {}  # all that is left as itself
        waiting, file = list(self.handles.values()), io.BytesIO()

        class Pickler(pickle.Pickler):
            def persistent_id(_, thing: Any) -> int | None:
                if isinstance(thing, _HANDLES):
                    if id(thing) not in self.handles:
                        self.handles[id(thing)] = thing
                        waiting.append(thing)
                elif not _stays_itself(thing):
                    return None
                self.kept[id(thing)] = thing
                return id(thing)

        pickler = Pickler(file)
        for handle in waiting:
            pickler.dump(handle.__getstate__())
        self.pickled = file.getvalue()

    def restore(self) -> None:
        class Unpickler(pickle.Unpickler):
            def persistent_load(_, key: int) -> Any:
                return self.kept[key]

        for world in self.handles.values():
            if isinstance(world, rigid.World):
                self._remove_newcomers(world)
        unpickler = Unpickler(io.BytesIO(self.pickled))
        for handle in self.handles.values():
            state = unpickler.load()
            if isinstance(handle, Simulation):
                state["_run"] = handle._run  # a pickle leaves the latest recording behind
            vars(handle).clear()
            handle.__setstate__(state)

    def _remove_newcomers(self, world: rigid.World) -> None:
        """So that one which is still held somewhere says that it has gone."""
        things: list[Any] = [*world.joints, *world.bodies]
        for thing in things:
            if id(thing) not in self.handles:
                world.remove(thing)


class Snapshot:
    """All that can be reached from some simulations and functions, as it is now."""

    def __init__(self, things: Iterable[Any]) -> None:
        self._undo: list[Callable[[], object]] = []
        self._seen: dict[int, Any] = {}
        self._handles: list[Any] = []
        self._visit(things)
        self._engines = _Engines(self._handles)
        self._visit(self._engines.kept.values())  # such as a response to contacts that keeps score

    def restore(self) -> None:
        self._engines.restore()
        for undo in self._undo:
            undo()

    def _visit(self, things: Iterable[Any]) -> None:
        waiting = list(things)
        while waiting:
            thing = waiting.pop()
            if id(thing) not in self._seen and not isinstance(thing, int | float | str):
                self._seen[id(thing)] = thing
                waiting.extend(self._note(thing))

    def _later(self, function: Callable[..., object], *arguments: Any) -> None:
        self._undo.append(functools.partial(function, *arguments))

    def _note(self, thing: Any) -> Iterable[Any]:
        """Note how to put one thing back. Returns the things that it holds."""
        if isinstance(thing, _HANDLES):
            self._handles.append(thing)
        elif isinstance(thing, np.ndarray):
            if thing.flags.writeable:
                self._later(np.copyto, thing, thing.copy())
        elif type(thing) in (list, deque):
            self._later(thing.clear)
            self._later(thing.extend, list(thing))
            return thing
        elif isinstance(thing, dict | set) and type(thing).__module__ in (
            "builtins",
            "collections",
        ):
            self._later(thing.clear)
            self._later(thing.update, thing.copy())
            return [*thing, *thing.values()] if isinstance(thing, dict) else thing
        elif isinstance(thing, tuple):
            return thing
        elif isinstance(thing, np.random.Generator):
            self._later(setattr, thing.bit_generator, "state", thing.bit_generator.state)
        elif callable(thing) and not _is_learners_module(type(thing).__module__):
            return self._note_callable(thing)
        elif isinstance(thing, CellType):
            return self._note_attributes(thing, ["cell_contents"])
        elif isinstance(thing, ModuleType) and _is_learners_module(thing.__name__):
            return [value for name, value in vars(thing).items() if not name.startswith("_")]
        elif isinstance(thing, particles.Effect) or _is_learners_module(type(thing).__module__):
            slots = inspect.getmembers_static(type(thing), inspect.ismemberdescriptor)
            in_slots = self._note_attributes(thing, [name for name, _ in slots])
            return [type(thing), getattr(thing, "__dict__", None), *in_slots]
        return ()

    def _note_attributes(self, thing: Any, names: list[str]) -> list[Any]:
        values = []
        for name in names:
            try:
                values.append(getattr(thing, name))
            except (AttributeError, ValueError):  # it has no value yet
                continue
            self._later(object.__setattr__, thing, name, values[-1])
        return values

    def _note_callable(self, thing: Any) -> Iterable[Any]:
        if isinstance(thing, FunctionType) and is_learners(thing.__code__.co_filename):
            return self._note_function(thing)
        if isinstance(thing, FunctionType) and str(thing.__module__).startswith("physlib."):
            return thing.__closure__ or ()  # a response to contacts may keep a list of bodies
        if isinstance(thing, functools.partial):
            return [thing.func, *thing.args, *thing.keywords.values()]
        if isinstance(thing, type):
            own = [base for base in thing.__mro__ if _is_learners_module(base.__module__)]
            members = (item for base in own for item in vars(base).items())
            return [value for name, value in members if callable(value) or name[:2] != "__"]
        method = thing.__func__ if isinstance(thing, MethodType) else None
        return [getattr(thing, "__self__", None), method]

    def _note_function(self, function: FunctionType) -> Iterator[Any]:
        """The global names that it assigns are put back. Those that it only reads are left."""
        names = function.__globals__
        for instruction in _instructions(function.__code__):
            if instruction.opname.endswith("_GLOBAL") and instruction.argval in names:
                yield names[instruction.argval]
                if instruction.opname == "STORE_GLOBAL":
                    self._later(names.__setitem__, instruction.argval, names[instruction.argval])
        yield from function.__closure__ or ()
        yield from function.__defaults__ or ()
