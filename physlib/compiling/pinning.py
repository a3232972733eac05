"""A named tuple of arrays that is handed to kernels as one pointer.

Numba takes about a microsecond to unpack each array in each call from Python, and then copies seven
numbers for each into every helper. A *pinned* tuple is unpacked once, into a list of words. Kernels
read its fields from there, under the same names.
"""

import struct
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.core.typing import templates
from numba.extending import NativeValue, models, register_model, unbox

from physlib.compiling.store import digest_of

Value = TypeVar("Value", bound=tuple[Any, ...])


class Pinned(Generic[Value]):
    """``value`` holds 1D arrays, numbers and more named tuples. Kernels take its ``handle``."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self._words = np.array(_words_of(value), np.int64)
        self._starts: dict[str, int] = {}
        self.handle: Any = value if numba.config.DISABLE_JIT else self._words.ctypes.data

    def replace(self, name: str, field: Any) -> None:
        """Give one field a new value of the same type."""
        if name not in self._starts:
            before = self.value[: self.value._fields.index(name)]  # type: ignore[attr-defined]
            self._starts[name] = len(_words_of(before))
        words = _words_of(field)
        self._words[self._starts[name] :][: len(words)] = words
        self.value = self.value._replace(**{name: field})  # type: ignore[attr-defined]
        if numba.config.DISABLE_JIT:
            self.handle = self.value


def _words_of(value: Any) -> list[int]:
    if isinstance(value, np.ndarray):
        return [value.ctypes.data, len(value)]
    if isinstance(value, tuple):
        return [word for part in value for word in _words_of(part)]
    return (
        list(struct.unpack("q", struct.pack("d", value))) if isinstance(value, float) else [value]
    )


def entry_point(kernel: Any, *examples: Any) -> Callable[..., Any]:
    """A kernel's own machine code, for arguments like these. It does not check their types."""
    if numba.config.DISABLE_JIT:
        return kernel
    kinds = [
        PinnedType(numba.typeof(each.value)) if isinstance(each, Pinned) else numba.typeof(each)
        for each in examples
    ]
    return kernel.compile(tuple(kinds))


class PinnedType(types.Type):
    """Numba's type for a pointer to the words of a named tuple."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"Pinned{contents.instance_class.__name__}_{digest_of(contents.name)}")


@register_model(PinnedType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: PinnedType) -> None:
        super().__init__(manager, kind, ir.IntType(64).as_pointer())


@unbox(PinnedType)
def _from_address(kind: PinnedType, address: Any, call: Any) -> NativeValue:
    pointer = call.pyapi.long_as_voidptr(address)
    return NativeValue(call.builder.bitcast(pointer, call.context.get_value_type(kind)))


def _field_type(kind: Any) -> Any:
    """A vector is read as a whole. Any other tuple stays where it is, and is pinned too."""
    is_vector = isinstance(kind, types.NamedUniTuple) and kind.dtype == types.float64
    return PinnedType(kind) if isinstance(kind, types.BaseTuple) and not is_vector else kind


def _word_count(kind: Any) -> int:
    if isinstance(kind, types.BaseTuple):
        return sum(map(_word_count, kind))
    return 2 if isinstance(kind, types.Array) else 1


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = PinnedType

    def generic_resolve(self, pinned: PinnedType, name: str) -> Any:
        fields = pinned.contents.fields
        return _field_type(pinned.contents[fields.index(name)]) if name in fields else None


def _constant(builder: Any, words: Any, place: int, kind: Any) -> Any:
    """The words stay the same throughout a call, which lets the compiler keep them in registers."""
    pointer = builder.bitcast(cgutils.gep(builder, words, place), kind.as_pointer())
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(PinnedType)
def _read_field(context: Any, builder: Any, pinned: PinnedType, words: Any, name: str) -> Any:
    number = pinned.contents.fields.index(name)
    place = sum(map(_word_count, pinned.contents.types[:number]))
    kind = _field_type(pinned.contents[number])
    if isinstance(kind, PinnedType):
        return cgutils.gep(builder, words, place)
    if kind == types.boolean:
        return cgutils.is_not_null(builder, _constant(builder, words, place, cgutils.intp_t))
    if not isinstance(kind, types.Array):
        return _constant(builder, words, place, context.get_value_type(kind))
    array = context.make_array(kind)(context, builder)
    size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = _constant(builder, words, place, array.data.type)
    count = _constant(builder, words, place + 1, cgutils.intp_t)
    context.populate_array(
        array, data=data, shape=[count], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()
