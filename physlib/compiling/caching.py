"""Keeps machine code and generated Python, so that each is made only once.

An entry is filed under the sources that it was made from. So an edit recompiles only the kernels
that can see it.
"""

import hashlib
import importlib.util
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from physlib.compiling import sources, store

CHECKSUM_BYTES = hashlib.sha256().digest_size

_GENERATED: dict[str, frozenset[str]] = {}  # the modules of physlib that each generated one imports


def _classes_in(kind: Any) -> Iterator[type]:
    """The named tuples in one of Numba's types. A kernel takes in their methods."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        yield kind.instance_class
    if hasattr(kind, "contents"):  # a pinned tuple
        parts = [kind.contents]
    elif isinstance(kind, numba.types.Record):
        parts = [member for _, member in kind.members]
    elif isinstance(kind, numba.types.BaseTuple):
        parts = list(kind.types)
    else:
        parts = [kind.dtype] if isinstance(kind, numba.types.Array | numba.types.List) else []
    for part in parts:
        yield from _classes_in(part)


def _stands_on(module: str) -> frozenset[str]:
    """The modules of physlib behind any module. A learner's own may use all of the physics."""
    if module in sources.FILES:
        return frozenset([module])
    return _GENERATED.get(module, sources.PHYSICS)


class MachineCode(NullCache):
    """Keeps one kernel's machine code: a file for each processor and each list of types.

    Numba's own cache misses a change to a helper in another file, and numbers its files in an
    index, which two processes can get crossed.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def _modules(self, types: Any) -> frozenset[str]:
        """Its own module, and those of the classes that it is handed."""
        things = [self.function, *(cls for kind in types for cls in _classes_in(kind))]
        return frozenset().union(*(_stands_on(thing.__module__) for thing in things))

    def _name(self, types: Any, generator: Any) -> str:
        function = self.function
        whole_file, line = inspect.findsource(function)
        key = repr((function.__module__, whole_file, line, types, generator.magic_tuple()))
        return f"{function.__name__}-{store.digest_of(key)}.nbc"

    def load_overload(self, types: Any, context: Any) -> Any:
        context.refresh()
        modules = self._modules(types)
        if sources.were_edited(modules):
            return None
        for _, content in store.found(modules, self._name(types, context.codegen())):
            checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, types: Any, compiled: Any) -> None:
        modules = self._modules(types)
        holds_addresses = compiled.library.has_dynamic_globals  # which only this process has
        if holds_addresses or sources.were_edited(modules):
            return
        code = serialize.dumps(compiled._reduce())
        store.keep(
            modules, self._name(types, compiled.codegen), hashlib.sha256(code).digest() + code
        )


@cache
def load_generated(source: str) -> ModuleType:
    """Import generated Python. It is kept as a file, for tracebacks and debuggers to show."""
    digest, content = store.digest_of(source), source.encode()
    name = f"physlib_generated_{digest}"
    modules = _GENERATED[name] = sources.imported_by(source)
    intact = (path for path, kept in store.found(modules, f"{name}.py") if kept == content)
    path = next(intact, None) or store.keep(modules, f"{name}.py", content)
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(source, path, "exec"), vars(module))
    # Numba tells classes apart by name alone, and would run one system's code for another.
    for member in vars(module).values():
        if isinstance(member, type) and member.__module__ == name:
            member.__name__ += f"_{digest}"
    return module
