"""A helper that is compiled only when a kernel first reaches it.

So a world with no joints never compiles the joint solver. The caller's machine code holds only the
helper's name and types. When it gets there, it asks Python for the address, and keeps that.
"""

import ctypes
import pickle
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing import templates

from physlib.compiling.decorators import announced, lean_kernel
from physlib.compiling.store import digest_of

Function = TypeVar("Function", bound=Callable[..., Any])

_RESULTS = {None: numba.none, float: numba.float64, int: numba.int64}
_failures: list[BaseException] = []


def on_demand(name: str) -> Callable[[Function], Function]:
    """``name`` is said while it is compiled. It must return a float, an int or None."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def in_python(*arguments: Any) -> Any:
            return function(*arguments)

        options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        in_python.kernel = announced(name)(lean_kernel(function, **options))  # type: ignore[attr-defined]
        result = _RESULTS[function.__annotations__["return"]]

        class Template(templates.AbstractTemplate):
            key = in_python

            def generic(self, kinds: Any, keywords: Any) -> Any:
                return result(*map(numba.types.unliteral, kinds))

        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _call(context, builder, function, signature, values)

        templates.infer_global(in_python, numba.types.Function(Template))
        lower_builtin(in_python, numba.types.VarArg(numba.types.Any))(build)
        return in_python  # type: ignore[return-value]

    return decorate


@ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
def _address_of(request: int, size: int) -> int:
    """Machine code calls this. It cannot raise, so a failure or an interrupt gives the address 0."""
    try:
        module, name, signature = pickle.loads(ctypes.string_at(request, size))
        kernel = getattr(sys.modules[module], name).kernel
        kernel.compile(signature.args)
        code = kernel.overloads[signature.args]
        assert code.signature == signature, f"{name} returns {code.signature.return_type}"
        return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)
    except BaseException as failure:
        _failures[:] = [failure]
        return 0


class _NotCompiled(BaseException):
    """The kernel raises this, which stands for whatever stopped the compiler."""

    def __new__(cls) -> Any:
        return _failures[0]


binding.add_symbol("physlib_address_of", ctypes.cast(_address_of, ctypes.c_void_p).value)


def _call(context: Any, builder: Any, function: Any, signature: Any, values: Any) -> Any:
    module = builder.module
    convention = context.call_conv
    label = f"address_{digest_of(repr((function.__module__, function.__name__, signature)))}"
    kept = module.globals.get(label) or cgutils.add_global_variable(
        module, cgutils.voidptr_t, label
    )
    kept.linkage = "internal"
    kept.initializer = cgutils.voidptr_t(None)

    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(kept))):
        request = pickle.dumps((function.__module__, function.__name__, signature))
        kind = ir.FunctionType(cgutils.voidptr_t, [cgutils.voidptr_t, cgutils.intp_t])
        ask = cgutils.get_or_insert_function(module, kind, "physlib_address_of")
        text = context.insert_const_bytes(module, request, label)
        builder.store(builder.call(ask, [text, cgutils.intp_t(len(request))]), kept)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(kept))):
            convention.return_user_exc(builder, _NotCompiled)

    kinds = signature.return_type, signature.args
    code = builder.bitcast(builder.load(kept), convention.get_function_type(*kinds).as_pointer())
    status, result = convention.call_function(builder, code, *kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result
