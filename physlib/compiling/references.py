"""A record that can be a field of a named tuple. Numba would try to copy it whole, and fail."""

from typing import Any, TypeVar

from numba import types
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.core.typing import templates
from numba.extending import models, register_model, type_callable

Kind = TypeVar("Kind")


def reference_to(record: Kind) -> Kind:
    """The same record, whose fields can only be read."""
    return record


class _Reference(types.Type):
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Reference({record.mangling_args[0]})")


@register_model(_Reference)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager[kind.record].get_value_type())


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.record.typeof(name)


@lower_getattr_generic(_Reference)
def _read_field(context: Any, builder: Any, reference: _Reference, value: Any, name: str) -> Any:
    read = context.get_getattr(reference.record, name)
    return read(context, builder, reference.record, value, name)


type_callable(reference_to)(lambda context: lambda record: _Reference(record))
lower_builtin(reference_to, types.Record)(lambda context, builder, signature, values: values[0])
