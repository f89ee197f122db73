"""This processor: turning LLVM IR into its machine code, keeping that on disk, and loading it."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from llvmlite import binding as llvm

from kibitz.files import cache_home, replacing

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

_engines: list[llvm.ExecutionEngine] = []  # loaded code lives as long as its engine


def _target() -> llvm.TargetMachine:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"  # what LLVM's JIT linker expects
    return target.create_target_machine(CPU, FEATURES.flatten(), opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


@cache
def cache_folder() -> Path:
    """One folder for each processor, toolchain and version of this package's compiler."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    toolchain = sys.version, version("numba"), llvm.get_process_triple(), CPU, FEATURES.flatten(), CHECK_BOUNDS
    return cache_home() / hashlib.sha256(repr((sources, toolchain)).encode()).hexdigest()[:16]


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `name`, made anew if they are missing or damaged."""
    path = cache_folder() / name
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    content = make()
    with contextlib.suppress(OSError), replacing(path) as draft:  # with nowhere to write, every start compiles
        draft.write_bytes(hashlib.sha256(content).digest() + content)
    return content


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


def load(code: bytes, entry: str) -> int:
    """Load an object file, and return the address of `entry`."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(entry))


def export(symbol: str, address: int) -> None:
    """Let code that is loaded from now on refer to `address`."""
    llvm.add_symbol(symbol, address)
