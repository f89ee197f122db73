"""What an object file needs from outside itself, and where this process has it.

Loading binds each such symbol itself. LLVM would otherwise use whatever happens to be known, such as Numba's helpers
in the run that compiles and nothing in the next.
"""

import ctypes
import struct
import sys
from collections.abc import Iterator
from functools import cache

from llvmlite import binding as llvm

_MACH_O, _MACH_O_HEADER, _LC_SYMTAB = b"\xcf\xfa\xed\xfe", 32, 2


def _name_at(names: bytes, start: int) -> str:
    return names[start : names.index(0, start)].decode()


def _undefined_in_elf(code: bytes) -> Iterator[str]:
    file = llvm.ObjectFileRef.from_data(code)
    sections = {each.name(): each.data() for each in file.sections() if each.name() in (b".symtab", b".strtab")}
    for name, section in struct.iter_unpack("=I2xH16x", sections[b".symtab"]):
        if name and not section:
            yield _name_at(sections[b".strtab"], name)


def _undefined_in_mach_o(code: bytes) -> Iterator[str]:
    at = _MACH_O_HEADER
    while (command := struct.unpack_from("<II", code, at))[0] != _LC_SYMTAB:
        at += command[1]
    table, count, names = struct.unpack_from("<III", code, at + 8)
    for name, kind in struct.iter_unpack("<IB11x", code[table : table + 16 * count]):
        if kind == 1:  # external, and in no section
            yield _name_at(code, names + name).removeprefix("_")


def undefined_symbols(code: bytes) -> set[str]:
    """Objects are Mach-O on macOS and ELF elsewhere, also on Windows."""
    found = _undefined_in_mach_o(code) if code.startswith(_MACH_O) else _undefined_in_elf(code)
    return set(found) - {"_GLOBAL_OFFSET_TABLE_"}  # which the loader makes


@cache
def _c_libraries() -> list[ctypes.CDLL]:
    if sys.platform == "win32":
        return [ctypes.CDLL(name) for name in ("ucrtbase", "ntdll")]  # the second has __chkstk, for large frames
    return [ctypes.CDLL(None)]


def c_function(name: str) -> int | None:
    """The address of a function of the C library, such as `exp` or `memcpy`."""
    if name.startswith(("Py", "_Py")):  # kernels run without the GIL
        return None
    found = (getattr(library, name) for library in _c_libraries() if hasattr(library, name))
    return next((ctypes.cast(function, ctypes.c_void_p).value for function in found), None)
