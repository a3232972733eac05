"""Arrays of records whose fields are vectors, so that a kernel can say ``body.velocity += kick``.

To NumPy each such field is a few floats, and ``bodies["velocity"]`` is an ordinary array.
To a kernel, or to Python one record at a time, it is a ``Vec2``, a ``Vec3`` or the like.
"""

import copyreg
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_type_hints

import numba
import numpy as np
import numpy.typing
from numba.core.datamodel.models import RecordModel
from numba.extending import register_model, typeof_impl

from physlib.compiling.lanes import WIDTH, widened
from physlib.compiling.store import digest_of

Kind = TypeVar("Kind")

# ``Records[Body]`` is a NumPy array of such records. A number picks one, and a name a column.
if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    Records = TypeAliasType("Records", np.ndarray, type_params=(Kind,))
    Index = int
else:
    Records = np.typing.NDArray
    Index = np.uint32  # it cannot be negative, which spares a test at each use

CACHE_LINE = 64  # bytes
_PLAIN = {float: 0.0, int: 0, Index: Index(0)}


class Record:
    """Declares a record, as C declares a struct: list its fields, with their types, in a subclass.

    A field is an ``int``, an ``Index``, a ``float`` or a named tuple of floats. One such as
    ``AnyVector`` names two of those, for the plane and for space.
    """

    @classmethod
    @cache
    def dtype(cls, dimensions: int = 3) -> np.dtype:
        fields = get_type_hints(cls, include_extras=True).items()
        choices = {name: getattr(kind, "__metadata__", (kind, kind)) for name, kind in fields}
        kinds = {name: pair[dimensions - 2] for name, pair in choices.items()}
        return _record_type(issubclass(cls, WideRecord) and WIDTH > 1, **kinds)

    @classmethod
    def zeros(cls, count: int, dimensions: int = 3) -> Records[Self]:
        """An array of so many."""
        return np.zeros(count, cls.dtype(dimensions))


class WideRecord(Record):
    """Several records in one: each field but an ``int`` has a value in every lane.

    See ``lanes.py``. Only kernels read such a record.
    """


def aligned_zeros(count: int, dtype: np.dtype) -> np.ndarray:
    """An array that starts where a line of the processor's cache does."""
    size = count * dtype.itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, room, -room.ctypes.data % CACHE_LINE)


def _built(kind: Any, numbers: Iterator[float]) -> Any:
    """A named tuple of floats, or of such tuples, from a stream of numbers."""
    if kind is float:
        return next(numbers)
    if kind not in _PARTS:
        _PARTS[kind] = list(get_type_hints(kind).values())
    return kind(*[_built(part, numbers) for part in _PARTS[kind]])


_PARTS: dict[Any, list[Any]] = {}


def flat(value: Any) -> list[float]:
    """The numbers in a named tuple, in order."""
    return [n for part in value for n in flat(part)] if isinstance(value, tuple) else [value]


class _RecordInKernels(numba.types.Record):
    """Numba's own record type asks each field for a NumPy dtype, and a named tuple has none."""

    @property
    def dtype(self) -> np.dtype:
        return np.dtype((np.void, self.size))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """Its name in machine code. Numba's is a serial number, which another process reuses."""
        return f"Record_{digest_of(self.name)}", ()


register_model(_RecordInKernels)(RecordModel)


class _RecordClass(type):
    """Each kind of record has a class, which is made on demand. So pickle is told how."""


def _record_class(kinds: dict[str, Any]) -> Any:
    return _record_type(False, **kinds).type


def _reduced(made: Any) -> Any:
    return _record_class, (made.kinds,)


copyreg.pickle(_RecordClass, _reduced)


class _RecordInPython(np.record, metaclass=_RecordClass):  # type: ignore[misc]
    kinds: dict[str, Any]
    in_kernels: Any

    def __getattribute__(self, name: str) -> Any:
        kind = type(self).kinds.get(name)
        if kind is None:
            return super().__getattribute__(name)
        return kind(self[name]) if kind in _PLAIN else _built(kind, iter(self[name].tolist()))

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = flat(value) if isinstance(value, tuple) else value


@cache
def _record_type(is_wide: bool, /, **kinds: Any) -> np.dtype:
    """The dtype of records with these fields. Each is a number, or a named tuple of floats."""
    fields, types = [], []
    for name, kind in kinds.items():
        zero = _PLAIN[kind] if kind in _PLAIN else _built(kind, iter([0.0] * 99))
        shape: tuple[int, ...] = () if kind in _PLAIN else (len(flat(zero)),)
        has_lanes = is_wide and kind is not int
        fields.append((name, kind if kind in _PLAIN else float, shape + (WIDTH,) * has_lanes))
        types.append(widened(numba.typeof(zero)) if has_lanes else numba.typeof(zero))
    layout: Any = np.dtype(fields)
    typed = [
        (name, {"type": kind, "offset": layout.fields[name][1]})
        for name, kind in zip(kinds, types, strict=True)
    ]
    in_kernels = _RecordInKernels(typed, layout.itemsize, aligned=not is_wide)
    about = {"kinds": kinds, "in_kernels": in_kernels}
    return np.dtype((_RecordClass("Record", (_RecordInPython,), about), fields))


_numbas_own = typeof_impl.dispatch(np.ndarray)


@typeof_impl.register(np.ndarray)
def _type_of_array(array: np.ndarray, context: Any) -> Any:
    if issubclass(array.dtype.type, _RecordInPython):
        return numba.types.Array(array.dtype.type.in_kernels, 1, "C")
    return _numbas_own(array, context)
