"""A helper that is always inlined needs no machine code of its own.

Numba optimises each function together with all that it calls, and makes machine code of that. So a
helper five calls deep is compiled six times. Here it is only kept, for its kernel to take in.
"""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler, compiler_machinery, typed_passes


class _Inlined(codegen.JITCodeLibrary):
    """It holds a helper's code for linking. What it runs is a stub, with the helper's globals."""

    def _optimize_functions(self, module: Any) -> None:
        self._own = [variable.name for variable in module.global_variables]
        super()._optimize_functions(module)

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module
        for function in self._shared_module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"  # several callers may each bring a copy
        environments = [name for name in self._own if name.startswith("_ZN08NumbaEnv")]
        lines = [f'@"{name}" = common global i8* null' for name in environments]
        empty = self._codegen._create_empty_module(self.name)
        self._final_module = binding.parse_assembly("\n".join([str(empty), *lines]))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _InferenceWithViews(typed_passes.NopythonTypeInference):
    """With no references counted, Numba lets nothing return a slice of an array. Inlined, it may."""

    _name = "inference_with_views"

    def run_pass(self, state: Any) -> bool:
        context = state.targetctx
        state.targetctx = context.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = context


class HelperCompiler(compiler.Compiler):
    """Numba's compiler, but for the helpers of a lean kernel, from which they inherit flags."""

    def define_pipelines(self) -> Any:
        state = self.state
        (pipeline,) = super().define_pipelines()
        if state.flags.forceinline:
            state.library = _Inlined(state.targetctx.codegen(), state.func_id.func_qualname)
            changes = {typed_passes.NopythonTypeInference: _InferenceWithViews}
            pipeline.passes = [(changes.get(each, each), words) for each, words in pipeline.passes]
            pipeline.finalize()
        return [pipeline]
