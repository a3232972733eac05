"""Several numbers that act as one, so that plain code runs on a processor's SIMD instructions.

One such instruction does the same sum in each of ``WIDTH`` *lanes*. Code for lanes is code for
floats, but it cannot use ``if``, since the lanes may disagree. ``branchless.py`` has what it uses
instead. Uncompiled, there is just one lane, which is an ordinary float.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_cast, lower_getattr_generic
from numba.core.imputils import lower_setattr_generic as lower_setattr
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import models, register_model

from physlib.compiling.branchless import greatest, if_negative, least, root

WIDTH = 1 if numba.config.DISABLE_JIT else 4


def gather(records: np.ndarray, numbers: Any) -> Any:
    """``records[numbers]``, a record in each lane. Its fields can be read and assigned."""
    return records[numbers]


def in_lanes(numbers: np.ndarray, first: int) -> Any:
    """The ``WIDTH`` indices that start at ``numbers[first]``, one in each lane."""
    return int(numbers[first])


def lane_of(value: float, lane: int) -> float:
    """The number in one lane."""
    return value


class Lanes(types.Type):
    """Numba's type for a float, or an index, in each lane."""

    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Number) else None


class _Gathered(types.Type):
    """A pointer to a record in each lane."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Gathered({record.mangling_args[0]})")


FLOATS = Lanes(types.float64)
INDICES = Lanes(types.uint32)
_FLOAT_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_PAIR = ir.VectorType(ir.DoubleType(), 2).as_pointer()
_TRANSPOSE = (0, 4, 2, 6), (1, 5, 3, 7)  # between four lanes of x and of y, and their pairs (x, y)
_LANES = [ir.IntType(32)(lane) for lane in range(WIDTH)]


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.number].get_value_type(), WIDTH))


@register_model(_Gathered)
class _GatheredModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Gathered) -> None:
        super().__init__(manager, kind, ir.ArrayType(cgutils.voidptr_t, WIDTH))


def widened(kind: Any) -> Any:
    """The type with lanes in place of each float or index, even within named tuples."""
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types([widened(part) for part in kind], kind.instance_class)
    return INDICES if kind == types.uint32 else FLOATS


def _packed(builder: Any, numbers: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(numbers[0].type, WIDTH), None)
    for lane, number in zip(_LANES, numbers, strict=True):
        vector = builder.insert_element(vector, number, lane)
    return vector


@lower_cast(types.Number, Lanes)
def _in_every_lane(context: Any, builder: Any, kind: Any, lanes: Lanes, value: Any) -> Any:
    return _packed(builder, [context.cast(builder, value, kind, lanes.number)] * WIDTH)


def _teach(function: Any, signature_for: Any, build: Any, *accepted: Any) -> None:
    """Give Numba a function's types, and its instructions."""

    class Template(templates.AbstractTemplate):
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return signature_for(*kinds) if len(kinds) == len(accepted) else None

    templates.infer_global(function)(Template)
    lower_builtin(function, *accepted)(build)


def _lanewise(function: Any, count: int, emit: Any, lanes: Lanes = FLOATS) -> None:
    """A function of so many arguments. Any plain number among them goes in every lane."""

    def signature_for(*kinds: Any) -> Any:
        if lanes in kinds and all(k == lanes or isinstance(k, types.Number) for k in kinds):
            return lanes(*[lanes] * count)
        return None

    _teach(function, signature_for, lambda _, b, __, values: emit(b, *values), *[lanes] * count)


def _square_root(builder: Any, value: Any) -> Any:
    kind = ir.FunctionType(_FLOAT_VECTOR, [_FLOAT_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f64")
    return builder.call(function, [value])


def _if_negative(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    zero = ir.Constant(_FLOAT_VECTOR, None)
    return builder.select(builder.fcmp_ordered("<", test, zero), then, otherwise)


for _name, _emit in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _lanewise(getattr(operator, _name), 2, getattr(ir.IRBuilder, _emit))
    _lanewise(getattr(operator, f"i{_name}"), 2, getattr(ir.IRBuilder, _emit))
_lanewise(operator.add, 2, ir.IRBuilder.add, INDICES)
_lanewise(operator.mul, 2, ir.IRBuilder.mul, INDICES)
_lanewise(operator.neg, 1, ir.IRBuilder.fneg)
_lanewise(greatest, 2, lambda b, x, y: b.select(b.fcmp_ordered(">", y, x), y, x))
_lanewise(least, 2, lambda b, x, y: b.select(b.fcmp_ordered("<", y, x), y, x))
_lanewise(root, 1, _square_root)
_lanewise(if_negative, 3, _if_negative)


def _element(context: Any, builder: Any, kind: Any, array: Any, number: Any) -> Any:
    """A pointer to ``array[number]``."""
    return builder.gep(context.make_array(kind)(context, builder, array).data, [number])


def _gather(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    records, numbers = values
    pointers = []
    for lane in _LANES:
        number = builder.zext(builder.extract_element(numbers, lane), cgutils.intp_t)
        record = _element(context, builder, signature.args[0], records, number)
        pointers.append(builder.bitcast(record, cgutils.voidptr_t))
    return cgutils.pack_array(builder, pointers)


def _in_lanes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = _element(context, builder, signature.args[0], *values)
    vector = context.get_value_type(INDICES)
    return builder.load(builder.bitcast(first, vector.as_pointer()), align=4)


_teach(
    gather,
    lambda records, _: _Gathered(records.dtype)(records, INDICES),
    _gather,
    types.Array,
    Lanes,
)
_teach(
    in_lanes, lambda numbers, _: INDICES(numbers, types.intp), _in_lanes, types.Array, types.intp
)
_teach(
    lane_of,
    lambda lanes, _: lanes.number(lanes, types.intp),
    lambda context, builder, signature, values: builder.extract_element(*values),
    Lanes,
    types.intp,
)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = _Gathered

    def generic_resolve(self, gathered: _Gathered, name: str) -> Any:
        return widened(gathered.record.typeof(name))


def _field_pointers(context: Any, builder: Any, gathered: Any, value: Any, name: str) -> list[Any]:
    offset = gathered.record.offset(name)
    pointer = context.get_value_type(gathered.record.typeof(name)).as_pointer()
    records = cgutils.unpack_tuple(builder, value)
    return [builder.bitcast(builder.gep(r, [cgutils.intp_t(offset)]), pointer) for r in records]


def _has_pair_at(kind: Any, k: int) -> bool:
    """Are a tuple's parts k and k + 1 both floats? One instruction then moves the two."""
    return kind.types[k : k + 2] == (types.float64, types.float64)


def _shuffled(builder: Any, first: Any, second: Any, places: Any) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(first, second, mask)


def _load(context: Any, builder: Any, kind: Any, pointers: list[Any]) -> Any:
    if not isinstance(kind, types.BaseTuple):
        number = widened(kind).number
        return _packed(
            builder, [context.cast(builder, builder.load(p), kind, number) for p in pointers]
        )
    parts: list[Any] = []
    while (k := len(parts)) < len(kind):
        of_part = [cgutils.gep(builder, pointer, 0, k) for pointer in pointers]
        if _has_pair_at(kind, k):
            a, b, c, d = (builder.load(builder.bitcast(p, _PAIR), align=8) for p in of_part)
            halves = _shuffled(builder, a, c, range(4)), _shuffled(builder, b, d, range(4))
            parts += [_shuffled(builder, *halves, places) for places in _TRANSPOSE]
        else:
            parts.append(_load(context, builder, kind[k], of_part))
    return context.make_tuple(builder, widened(kind), parts)


def _store(context: Any, builder: Any, kind: Any, pointers: list[Any], value: Any) -> None:
    if not isinstance(kind, types.BaseTuple):
        for lane, pointer in zip(_LANES, pointers, strict=True):
            number = builder.extract_element(value, lane)
            builder.store(context.cast(builder, number, widened(kind).number, kind), pointer)
        return
    parts = cgutils.unpack_tuple(builder, value)
    k = 0
    while k < len(kind):
        of_part = [cgutils.gep(builder, pointer, 0, k) for pointer in pointers]
        if _has_pair_at(kind, k):
            halves = [_shuffled(builder, parts[k], parts[k + 1], places) for places in _TRANSPOSE]
            for lane, pointer in enumerate(of_part):
                half = halves[lane % 2]
                pair = _shuffled(builder, half, half, (2, 3) if lane > 1 else (0, 1))
                builder.store(pair, builder.bitcast(pointer, _PAIR), align=8)
            k += 2
        else:
            _store(context, builder, kind[k], of_part, parts[k])
            k += 1


@lower_getattr_generic(_Gathered)
def _read_field(context: Any, builder: Any, gathered: Any, value: Any, name: str) -> Any:
    pointers = _field_pointers(context, builder, gathered, value, name)
    return _load(context, builder, gathered.record.typeof(name), pointers)


@lower_setattr(_Gathered)
def _assign_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    gathered, given = signature.args
    kind = gathered.record.typeof(name)
    pointers = _field_pointers(context, builder, gathered, values[0], name)
    _store(context, builder, kind, pointers, context.cast(builder, values[1], given, widened(kind)))
