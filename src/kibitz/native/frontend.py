"""Numba as a front end: one kernel in, LLVM IR out, with the kernels that it calls left as declarations."""

import dis
import inspect
import operator
import re
from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, compiler, compiler_machinery, cpu, errors, typed_passes, types, untyped_passes
from numba.core import ir as numba_ir
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from kibitz.native.kernels import Kernel, Primitive, Routine, describe
from kibitz.native.layout import Row, Struct, alignment
from kibitz.native.memory import shifted
from kibitz.native.references import ADDRESS, BYTE, WORD, Reference, value_type

_SHIFTS = (operator.lshift, operator.rshift, operator.ilshift, operator.irshift)
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
"""Numba's other passes serve what kernels do not have, such as closures and array expressions, and only take time."""


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler_machinery.PassManager("kernel")
        for each in _PASSES:
            pipeline.add_pass(each)
        pipeline.finalize()
        return [pipeline]


def translate(kernel: Kernel) -> str:
    """The IR of a module that defines `kernel.symbol`."""
    _refuse_unknown_globals(kernel)
    scope = {name: _as_numba_sees(value) for name, value in kernel.scope.items()}
    function = FunctionType(kernel.function.__code__, {"__name__": kernel.function.__module__, **scope})
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = kernel.inline
    flags.fastmath = cpu.FastMathOptions(kernel.fastmath)
    signature = _signature(kernel)
    contexts = cpu_target.typing_context, cpu_target.target_context
    compiled = compiler.compile_extra(
        *contexts, function, signature.args, signature.return_type, flags, {}, pipeline_class=_Compiler
    )
    _refuse_mixed_signs(compiled.type_annotation)
    module = compiled.library._final_module
    for builtin in dict.fromkeys(compiled.library._linking_libraries):
        module.link_in(builtin._get_module_for_linking(), preserve=True)
    # A kernel that calls itself declares its own symbol, which now becomes the name of its definition.
    source = re.sub(rf"(?m)^declare .*@{kernel.symbol}\(.*$", "", str(module))
    return source.replace(compiled.fndesc.llvm_func_name, kernel.symbol)


def _refuse_unknown_globals(kernel: Kernel) -> None:
    """The cache could not tell when such a value changes, and would run stale code."""
    name, value = "", None
    for instruction in dis.get_instructions(kernel.function):
        if instruction.opname == "LOAD_GLOBAL":
            name, value = instruction.argval, kernel.scope.get(instruction.argval)
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            name, value = f"{name}.{instruction.argval}", getattr(value, instruction.argval, None)
        elif instruction.opname != "EXTENDED_ARG":
            value = None
        if describe(value) is None:
            raise TypeError(f"{kernel.function.__name__}: a kernel cannot use {name}, a {type(value).__name__}")


def _refuse_mixed_signs(typed: Any) -> None:
    """Numba would silently turn a mix of U64 and int into a float or a signed number."""
    for block in typed.blocks.values():
        for assignment in block.find_insts(numba_ir.Assign):
            value = assignment.value
            if isinstance(value, numba_ir.Var):
                names = [value.name, assignment.target.name]
            elif getattr(value, "op", "").endswith("binop") and value.fn not in _SHIFTS:
                names = [value.lhs.name, value.rhs.name]
            else:
                continue
            kinds = {types.misc.unliteral(typed.typemap[name]) for name in names}
            if types.uint64 in kinds and kinds & {types.int64, types.float64}:
                raise TypeError(f"{assignment.loc}: U64 is mixed with int; use signed(), unsigned() or a U64 constant")


def _signature(routine: Routine) -> Any:
    if isinstance(routine.result, tuple):
        result = types.containers.Tuple([value_type(part) for part in routine.result])
    else:
        result = value_type(routine.result) if routine.result else types.none
    return result(*map(value_type, routine.parameters))


def _as_numba_sees(value: Any) -> Any:
    if value is shifted:
        return _shifted
    if isinstance(value, Routine):
        return _call(value)
    if isinstance(value, type) and issubclass(value, Struct):
        return _allocation(value)  # type: ignore[arg-type]
    return value


def _intrinsic(like: Callable[..., Any], typer: Any) -> Any:
    parameters = [inspect.Parameter("_", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    typer.__signature__ = inspect.Signature([*parameters, *inspect.signature(like).parameters.values()])
    typer.__name__ = like.__name__
    return intrinsic(typer)


@cache
def _call(routine: Routine) -> Any:
    signature = _signature(routine)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        if isinstance(routine, Primitive):
            result = routine.emit(builder, *arguments)
            return result if routine.result else context.get_dummy_value()
        assert isinstance(routine, Kernel)
        convention = context.call_conv
        function_type = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, function_type, routine.symbol)
        status, result = convention.call_function(builder, callee, signature.return_type, signature.args, arguments)
        with cgutils.if_unlikely(builder, status.is_error):  # LLVM drops this where the callee cannot raise
            convention.return_status_propagate(builder, status)
        return result

    def typer(context: Any, *given: Any, **named: Any) -> Any:
        bound = inspect.signature(routine.function).bind(*given, **named).arguments
        for (name, actual), wanted in zip(bound.items(), signature.args, strict=True):
            truncates = isinstance(actual, types.Float) and not isinstance(wanted, types.Float)
            if truncates or context.can_convert(actual, wanted) is None:
                raise errors.TypingError(f"{routine.function.__name__}: {name} must be {wanted}, not {actual}")
        return signature, emit

    return _intrinsic(routine.function, typer)


@cache
def _allocation(struct: type[Struct]) -> Any:
    def emit(_context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(BYTE, struct.dtype.itemsize))
            memory.align = alignment(struct.shape)
        return builder.bitcast(memory, ADDRESS)

    return intrinsic(lambda _: (Reference(struct.shape)(), emit))


def _type_shifted(_: Any, array: Any, items: Any) -> Any:
    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        offset = builder.mul(arguments[1], WORD(array.shape.item.dtype.itemsize))
        return builder.gep(arguments[0], [offset], inbounds=True)

    return Reference(Row(array.shape.item, None))(array, types.int64), emit


_shifted = intrinsic(_type_shifted)
