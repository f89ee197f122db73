"""Kernels: annotated Python functions that run as machine code, without the GIL.

A kernel is compiled when Python first calls it, together with all that it calls, and is then kept on disk under a
digest of that code and of every constant and layout that it names. So an edit can never run stale code.
"""

import ctypes
import inspect
import pickle
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, EnumType
from functools import cache, cached_property, partial, update_wrapper
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast, get_args

import numpy as np

from kibitz.native import machine
from kibitz.native.cache import cached, digest
from kibitz.native.layout import Number, Record, Row, Shape, Struct, address_of, shape_of
from kibitz.native.symbols import c_function, undefined_symbols

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound=Struct)

_compiling = threading.RLock()
_listeners: list[Callable[[str], None]] = []
_exported: dict[str, Struct] = {}
_unfilled: dict[str, Callable[[], None]] = {}
_KNOWN_TO_NUMBA = "builtins", "math", "numpy", "_operator"
_BASIC_PRIMITIVES = "kibitz.native.bits", "kibitz.native.memory"  # the cache's folder depends on their source


def passed_as(shape: Shape) -> Shape:
    """Narrow integers exist only in memory. Values are 64 bits wide, so that arithmetic has no surprises."""
    if isinstance(shape, Number) and shape.dtype.kind in "iu" and shape.dtype.itemsize < 8:
        return shape_of(int)
    return shape


class Routine:
    """A function that kernels can call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = cast(FunctionType, function)
        update_wrapper(self, function)

    @cached_property
    def parameters(self) -> tuple[Shape, ...]:
        hints = self.function.__annotations__
        return tuple(passed_as(shape_of(hints[name])) for name in inspect.signature(self.function).parameters)

    @cached_property
    def result(self) -> Shape | tuple[Shape, ...] | None:
        hint = self.function.__annotations__["return"]
        if getattr(hint, "__origin__", None) is tuple:
            return tuple(passed_as(shape_of(part)) for part in get_args(hint))
        return None if hint is None else passed_as(shape_of(hint))

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __reduce__(self) -> str:
        """Pickled by name, like a function, so that a task can say which kernel to use."""
        return self.function.__qualname__


class Primitive(Routine):
    """A routine written in LLVM IR. Python runs its own body, which says what the IR must do."""

    def __init__(self, function: Callable[..., Any], emit: Callable[..., Any]) -> None:
        super().__init__(function)
        self.emit = emit


class Kernel(Routine):
    """A routine that Numba translates."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        inline: bool = False,
        fastmath: bool = False,
        parts: Mapping["Kernel", "Kernel"] | None = None,
    ) -> None:
        super().__init__(function)
        self.inline, self.fastmath, self.parts = inline, fastmath, parts or {}

    @cached_property
    def scope(self) -> dict[str, Any]:
        """The globals that the function names."""
        known = self.function.__globals__
        return {name: known[name] for name in self.function.__code__.co_names if name in known}

    @cached_property
    def _description(self) -> str:
        code = self.function.__code__
        if code.co_freevars or any(isinstance(constant, CodeType) for constant in code.co_consts):
            raise TypeError(f"{code.co_qualname}: a kernel cannot be a closure or hold one")
        scope = {name: describe(value, code.co_names) for name, value in self.scope.items()}
        body = code.co_code, code.co_consts, code.co_names, code.co_varnames, scope, self.function.__defaults__
        return repr((describe(self), body, self.parameters, self.result, self.inline, self.fastmath))

    def reach(self, parts: Mapping["Kernel", "Kernel"]) -> list["Kernel"]:
        """This kernel and all that it calls, once `parts` have replaced their placeholders."""
        found = [self]
        for caller in found:
            for value in caller.scope.values():
                if isinstance(value, Kernel) and (callee := parts.get(value, value)) not in found:
                    found.append(callee)
        return found

    @cached_property
    def symbol(self) -> str:
        return f"{self.function.__name__}_{digest([kernel._description for kernel in self.reach({})])}"

    def _translation(self) -> str:
        def translate() -> bytes:
            from kibitz.native import frontend  # Numba is slow to import, and cached code does not need it

            _announce(self)
            return frontend.translate(self).encode()

        return cached(f"{self.symbol}.ll", translate).decode()

    def _link(self) -> bytes:
        sources = [kernel._translation() for kernel in self.reach(self.parts)]
        for placeholder, part in self.parts.items():
            sources = [source.replace(placeholder.symbol, part.symbol) for source in sources]
        _announce(self)
        return machine.link(sources, self.symbol)

    @cached_property
    def _entry(self) -> Callable[..., int]:
        with _compiling:
            key = digest([self.symbol, *((old.symbol, new.symbol) for old, new in self.parts.items())])
            code = cached(f"{self.function.__name__}_{key}.o", self._link)
            address = machine.load(code, self.symbol, _bind_symbols(self, code))
        # Numba's convention: the first two arguments receive the result and an exception.
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *map(_ctype, self.parameters))
        return cast(Callable[..., int], prototype(address))

    @cached_property
    def _result_type(self) -> Any:
        if isinstance(self.result, tuple | Row | Record):
            raise TypeError(f"{self.function.__name__} can be called only by kernels: it does not return a number")
        return _ctype(self.result) if self.result else ctypes.c_void_p

    def __call__(self, *arguments: Any) -> Any:
        values = [
            address_of(value, shape) if isinstance(shape, Row | Record) else value
            for value, shape in zip(arguments, self.parameters, strict=True)
        ]
        result, raised = self._result_type(), _RAISED()
        if self._entry(ctypes.byref(result), ctypes.byref(raised), *values) > 0:
            raise _error(self, raised)
        return result.value if self.result else None


def _ctype(shape: Shape) -> Any:
    return np.ctypeslib.as_ctypes_type(shape.dtype) if isinstance(shape, Number) else ctypes.c_void_p


def _bind_symbols(kernel: Kernel, code: bytes) -> dict[str, int]:
    """Where all is that an object file needs. Tables are filled when the first code that reads them is loaded."""
    addresses = {}
    for symbol in sorted(undefined_symbols(code)):
        if fill := _unfilled.pop(symbol, None):
            try:
                fill()
            except BaseException:
                _unfilled[symbol] = fill
                raise
        address = _exported[symbol].address if symbol in _exported else c_function(symbol)
        if address is None:
            raise TypeError(f"{kernel.function.__name__} needs {symbol}, and a kernel can call only the C library")
        addresses[symbol] = address
    return addresses


class _Raised(ctypes.Structure):
    """How Numba's record of an exception begins."""

    _fields_ = (("pickled", ctypes.c_void_p), ("length", ctypes.c_int32))


_RAISED = ctypes.POINTER(_Raised)


def _error(kernel: Kernel, raised: Any) -> BaseException:
    name = kernel.function.__name__
    if not raised:
        return RuntimeError(f"the kernel {name} failed")
    kind, arguments, place = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].length))
    error: BaseException = (kind or RuntimeError)(*arguments)
    error.add_note(f"in the kernel {place[0]}" if place else f"in the kernel {name}, or one that it calls")
    return error


@cache
def _source_digest(file: str) -> str:
    """A primitive's IR comes from its own module and from any helper in this package."""
    return digest([path.read_bytes() for path in (Path(file), *sorted(Path(__file__).parent.glob("*.py")))])


def describe(value: object, names: tuple[str, ...] = ()) -> object:
    """All that compiled code can depend on in a global, or None if that cannot be told. Such a global is refused."""
    if isinstance(value, Routine):
        function = value.function
        is_compiler = isinstance(value, Kernel) or function.__module__ in _BASIC_PRIMITIVES
        return function.__module__, function.__qualname__, is_compiler or _source_digest(function.__code__.co_filename)
    if isinstance(value, Struct):
        return value.symbol, value.shape
    if isinstance(value, type) and issubclass(value, Struct):
        return value.shape
    if isinstance(value, Enum):
        return type(value).__qualname__, isinstance(value, int), value.name, describe(value.value)
    if isinstance(value, EnumType):
        return {name: describe(member) for name, member in cast(type[Enum], value).__members__.items()}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, digest(value.tobytes())
    if isinstance(value, tuple):
        items = [describe(item) for item in value]
        return None if None in items else (getattr(value, "_fields", ()), items)
    if isinstance(value, ModuleType):  # by the attributes that the kernel may name, at any depth
        found = [name for name in names if name in vars(value)]
        return value.__name__, [describe(vars(value)[name], tuple(n for n in names if n != name)) for name in found]
    if value is None or isinstance(value, int | float | str | bytes | np.generic):
        return repr(value)
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None) or ""
    if module.partition(".")[0] in _KNOWN_TO_NUMBA or module in _BASIC_PRIMITIVES:
        return (module, name) if (name := getattr(value, "__name__", None)) else None
    return None


def _announce(kernel: Kernel) -> None:
    for listener in _listeners:
        listener(kernel.function.__name__)


def kernel(function: F) -> F:
    """Compile `function` for the types in its annotations."""
    return cast(F, Kernel(function))


def inline(function: F) -> F:
    """A kernel that is always expanded in its callers."""
    return cast(F, Kernel(function, inline=True))


def fastmath(function: F) -> F:
    """A kernel whose floating-point sums may be reordered, so that its loops vectorise."""
    return cast(F, Kernel(function, fastmath=True))


def primitive(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Give a function a body in LLVM IR: `emit(builder, *arguments)` returns the result."""
    return cast(Callable[[F], F], partial(Primitive, emit=emit))


def bind(entry: F, parts: Mapping[Any, Any]) -> F:
    """A copy of the kernel `entry` in which, at any depth, each key of `parts` is replaced by its value."""
    for placeholder, part in parts.items():
        if (placeholder.parameters, placeholder.result) != (part.parameters, part.result):
            raise TypeError(f"{part.__name__} does not have the signature of {placeholder.__name__}")
    original = cast(Kernel, entry)
    return cast(F, Kernel(original.function, inline=original.inline, fastmath=original.fastmath, parts=parts))


def compile_now(*kernels: Callable[..., Any]) -> None:
    """Compile or load kernels ahead of their first call."""
    for each in kernels:
        cast(Kernel, each)._entry  # noqa: B018


def exported(struct: S, fill: Callable[[], None] | None = None) -> S:
    """Make the process's one instance of a struct a global that kernels can name, for constant tables.

    `fill`, which may call kernels, runs before the first other kernel that reads the struct.
    """
    struct.symbol = f"{type(struct).__module__}.{type(struct).__qualname__}"
    if _exported.setdefault(struct.symbol, struct) is not struct:
        raise TypeError(f"{struct.symbol} is exported already")
    if fill:
        _unfilled[struct.symbol] = fill
    return struct


@contextmanager
def on_compile(listener: Callable[[str], None]) -> Iterator[None]:
    """Within the block, tell `listener` the name of each kernel that is compiled rather than loaded."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
