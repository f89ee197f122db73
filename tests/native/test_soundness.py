"""Whatever a kernel uses works, cold and from the cache, or is refused by name."""

import enum
import math
import os
import subprocess
import sys
import time
import types

import numpy as np
import pytest
from llvmlite import binding as llvm

from kibitz.native import cache, inline, kernel
from kibitz.native.kernels import Kernel
from kibitz.native.symbols import undefined_symbols


def kernel_naming(expression, **scope):
    exec(f"def read(index: int) -> int:\n    return {expression}", scope)
    return Kernel(scope["read"])


def module_with(**values):
    module = types.ModuleType("constants")
    vars(module).update(values)
    return module


@pytest.mark.parametrize(
    ("expression", "make"),
    [
        ("it.KNIGHT + 0", lambda value: enum.IntEnum("Worth", {"KNIGHT": value})),
        ("it.value", lambda value: enum.Enum("Worth", {"KNIGHT": value}).KNIGHT),
        ("it.inner.KNIGHT", lambda value: module_with(inner=module_with(KNIGHT=value))),
        ("it[0][index]", lambda value: (np.array([0] * 1000 + [value] + [0] * 1000),)),
    ],
)
def test_a_changed_constant_never_runs_stale_code(expression, make):
    assert [kernel_naming(expression, it=make(value))(1000) for value in (300, 325)] == [300, 325]


def test_a_global_that_the_cache_cannot_follow_is_refused():
    class Worth:
        KNIGHT = 300

    with pytest.raises(TypeError, match=r"cannot use it\.Worth"):
        kernel_naming("it.Worth.KNIGHT", it=module_with(Worth=Worth))(0)


@kernel
def gamma(value: float) -> float:
    return math.gamma(value)


def test_a_helper_of_numba_is_refused():
    with pytest.raises(TypeError, match="gamma needs numba_gamma"):
        gamma(4.0)


@pytest.mark.parametrize("system", ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc-elf"])
def test_undefined_symbols_are_found_in_every_format(system):
    triple = f"{llvm.get_process_triple().split('-')[0]}-{system}"
    module = llvm.parse_assembly(
        f'target triple = "{triple}"\n@a.Table = external global double\ndeclare double @llvm.exp.f64(double)\n'
        "define double @entry() {\n%a = load double, ptr @a.Table\n"
        "%b = call double @llvm.exp.f64(double %a)\nret double %b\n}"
    )
    code = llvm.Target.from_triple(triple).create_target_machine(jit=True).emit_object(module)
    assert undefined_symbols(code) == {"a.Table", "exp"}


@kernel
def checked(number: int) -> int:
    if number < 0:
        raise ValueError("below zero")
    return (10, 20)[number]


@inline
def doubled(number: int) -> int:
    return 2 * checked(number)


@kernel
def descend(depth: int, number: int) -> int:
    return descend(depth - 1, number) + 1 if depth else doubled(number)


def test_an_error_in_a_called_kernel_reaches_python():
    assert descend(3, 1) == 43
    with pytest.raises(ValueError, match="below zero"):
        descend(3, -1)
    with pytest.raises(IndexError):
        descend(3, 2)


def test_importing_compiles_and_loads_nothing():
    script = (
        "import importlib, importlib.util, pkgutil, sys, kibitz\n"
        "from kibitz.native import machine\n"
        "skipped = ('kibitz.__main__', 'kibitz.training', 'kibitz.parallel.cluster', 'kibitz.native')\n"
        "for module in pkgutil.walk_packages(kibitz.__path__, 'kibitz.'):\n"
        "    if not module.name.startswith(skipped):\n"
        "        importlib.import_module(module.name)\n"
        "        assert not machine._engines, module.name\n"
        "assert 'kibitz.rules.tables' in sys.modules and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_cache_drops_only_its_own_files_that_are_long_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path))

    def aged(path, days):
        path.parent.mkdir(exist_ok=True)
        path.touch()
        os.utime(path, (time.time() - days * cache.DAY,) * 2)
        return path

    ours, older, oldest = cache.cache_folder(), tmp_path / ("a" * 16), tmp_path / ("b" * 16)
    kept = [aged(ours / "a.o", 100), aged(older / "a.o", 10), aged(older / "notes.txt", 999)]
    kept.append(aged(tmp_path / "project" / "main.o", 999))
    dropped = [aged(ours / "b.o", 200), aged(older / "b.ll", 20), aged(oldest / "a.o", 20), oldest]
    cache.cached("used.o", lambda: b"code")
    assert all(path.exists() for path in kept)
    assert not any(path.exists() for path in dropped)
    assert cache.cached(aged(ours / "used.o", 100).name, lambda: b"other") == b"code"
    assert time.time() - (ours / "used.o").stat().st_mtime < cache.DAY
