"""This processor: turning LLVM IR into its machine code, and loading that."""

import os
from collections.abc import Iterable, Mapping

from llvmlite import binding as llvm

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

CPU: str = llvm.get_host_cpu_name()
FEATURES = llvm.get_host_cpu_features()
# AMD before Zen 3 has PEXT, but in microcode that is slower than a multiplication.
FAST_PEXT = (
    bool(FEATURES.get("bmi2")) and CPU not in ("bdver4", "znver1", "znver2") and not os.environ.get("KIBITZ_NO_PEXT")
)
WIDE_REGISTERS = bool(FEATURES.get("avx512f"))
CHECK_BOUNDS = bool(os.environ.get("KIBITZ_CHECK_BOUNDS"))
IDENTITY = llvm.get_process_triple(), CPU, FEATURES.flatten(), CHECK_BOUNDS
"""All that decides the code for a given IR."""

_engines: list[llvm.ExecutionEngine] = []  # loaded code lives as long as its engine


def _target() -> llvm.TargetMachine:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"  # what LLVM's JIT linker expects
    return target.create_target_machine(CPU, FEATURES.flatten(), opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


def link(sources: Iterable[str], entry: str) -> bytes:
    """Optimise modules of IR as one program that is entered at `entry`, and return its object file."""
    program, *others = map(llvm.parse_assembly, sources)
    for module in others:
        program.link_in(module)
    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration and value.name != entry:
            value.linkage = "internal"
    target = _target()
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(program, passes)
    return bytes(target.emit_object(program))


def load(code: bytes, entry: str, addresses: Mapping[str, int]) -> int:
    """Load an object file, with the `addresses` of its undefined symbols, and return the address of `entry`."""
    for symbol, address in addresses.items():
        llvm.add_symbol(symbol, address)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(entry))
