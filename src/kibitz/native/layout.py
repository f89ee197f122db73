"""Memory that Python and kernels share, declared with annotations that mypy also checks.

    class Position(Struct):
        pieces: Annotated[Array[U64], 6]                # six bitboards, stored in place
        history: Annotated[Array[Array[I16]], 12, 64]   # history[piece][square]
        moves: Array[U16]                               # no length: a pointer to a NumPy array
        net: Pointer[Network]                           # a pointer to another struct

A kernel gets a struct or an array as a bare pointer, and reads every integer but U64 as a 64-bit signed one.
Python sees the same memory as numbers, NumPy arrays, structs and lists of structs.
"""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast, get_args, get_origin

import numpy as np
from numpy.typing import DTypeLike, NDArray

T = TypeVar("T")

I8 = Annotated[int, np.int8]
U8 = Annotated[int, np.uint8]
I16 = Annotated[int, np.int16]
U16 = Annotated[int, np.uint16]
I32 = Annotated[int, np.int32]
U32 = Annotated[int, np.uint32]
U64 = Annotated[int, np.uint64]
F32 = Annotated[float, np.float32]
Pointer = Annotated[T, "pointer"]

CACHE_LINE = 64


class Array(Protocol[T]):
    """Items side by side. An index is not checked and does not wrap round."""

    def __getitem__(self, index: int, /) -> T: ...

    def __setitem__(self, index: int, value: T, /) -> None: ...


@dataclass(frozen=True)
class Number:
    dtype: np.dtype[Any]


@dataclass(frozen=True)
class Row:
    """The shape of an Array. One of unknown length is stored as its address."""

    item: "Shape"
    length: int | None

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        if self.length is None:
            return np.dtype(np.uint64)
        return np.dtype((self.item.dtype.base, (self.length, *self.item.dtype.shape)))


@dataclass(frozen=True)
class Link:
    """The shape of a Pointer."""

    target: "Record"
    dtype: ClassVar[np.dtype[Any]] = np.dtype(np.uint64)


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """The shape of a Struct."""

    owner: type["Struct"]
    fields: dict[str, tuple[int, "Shape"]]
    dtype: np.dtype[Any]

    @cached_property
    def _description(self) -> str:
        return f"{self.owner.__name__}{self.fields}"

    def __repr__(self) -> str:
        return self._description


Shape = Number | Row | Link | Record


def shape_of(hint: Any, lengths: tuple[int, ...] = ()) -> Shape:
    """What an annotation stands for."""
    if get_origin(hint) is Annotated:
        base, *notes = get_args(hint)
        if notes == ["pointer"]:
            return Link(base.shape)
        return shape_of(base, tuple(notes)) if get_origin(base) is Array else Number(np.dtype(notes[0]))
    if get_origin(hint) is Array:
        return Row(shape_of(get_args(hint)[0], lengths[1:]), lengths[0] if lengths else None)
    if issubclass(hint, Struct):
        return cast(Record, hint.shape)
    return Number(np.dtype({int: np.int64, float: np.float64, bool: np.bool_}[hint]))


def alignment(shape: Shape) -> int:
    """Arrays of whole cache lines start on one, so that vector loads never straddle two."""
    if isinstance(shape, Record):
        return max(alignment(field) for _, field in shape.fields.values())
    if isinstance(shape, Row) and shape.length is not None:
        return CACHE_LINE if shape.dtype.itemsize % CACHE_LINE == 0 else alignment(shape.item)
    return shape.dtype.itemsize


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Like np.zeros, but starting on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype)


def address_of(value: Any, shape: Row | Record) -> int:
    """Where `value` starts. Raises TypeError unless its memory is laid out as `shape` says."""
    if isinstance(shape, Record):
        if not isinstance(value, shape.owner):
            raise TypeError(f"expected a {shape.owner.__name__}, not {type(value).__name__}")
        return value.address
    item = shape.item.dtype
    if not (
        isinstance(value, np.ndarray)
        and value.dtype == item.base
        and value.shape[1:] == item.shape
        and value.flags.c_contiguous
        and len(value) >= (shape.length or 0)
    ):
        raise TypeError(f"expected a contiguous array of {shape.length or 'some'} times {item}")
    return int(value.ctypes.data)


def as_array(array: NDArray[Any]) -> Array[Any]:
    """A NumPy array under the type that kernels declare."""
    return cast("Array[Any]", array)  # quoted, or the type would be built on every call


def flat(array: NDArray[Any]) -> Array[Any]:
    """The same, in one dimension."""
    return as_array(array.reshape(-1))


def as_numpy(array: Array[Any]) -> NDArray[Any]:
    """A struct's array under the type that it has in Python."""
    return cast("NDArray[Any]", array)


class _Field:
    """Python's view of one field of a struct."""

    def __init__(self, name: str, shape: Shape) -> None:
        self.name, self.shape = name, shape

    def __get__(self, struct: "Struct | None", _: type) -> Any:
        if struct is None:
            return self
        shape, memory = self.shape, struct.memory[self.name]
        if isinstance(shape, Number):
            return memory.item()
        if isinstance(shape, Record):
            return shape.owner.at(memory, 0)
        if isinstance(shape, Link) or shape.length is None:
            return struct.targets[self.name]
        if isinstance(shape.item, Record):
            return [shape.item.owner.at(memory[0], index) for index in range(shape.length)]
        return memory[0]

    def __set__(self, struct: "Struct", value: Any) -> None:
        shape = self.shape
        if isinstance(shape, Link) or (isinstance(shape, Row) and shape.length is None):
            struct.targets[self.name] = value
            value = address_of(value, shape.target if isinstance(shape, Link) else shape)
        struct.memory[self.name] = value.memory if isinstance(value, Struct) else value


class Struct:
    """A fixed layout of annotated fields.

    In Python, calling the class gives zeroed memory, but for fields with a default; the object on which a pointer
    field is set keeps its target alive. In a kernel, it gives uninitialised memory on the stack, which lasts until
    the kernel returns.
    """

    shape: ClassVar[Record]
    dtype: ClassVar[np.dtype[Any]]
    defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        cls.defaults = {name: vars(cls)[name] for name in inspect.get_annotations(cls) if name in vars(cls)}
        fields: dict[str, tuple[int, Shape]] = {}
        size, widest = 0, 1
        for name, hint in inspect.get_annotations(cls).items():
            if name in ("shape", "dtype", "defaults", "memory", "address", "targets", "symbol", "at"):
                raise TypeError(f"{cls.__name__}: {name} cannot name a field")
            shape = shape_of(hint)
            size += -size % alignment(shape)
            fields[name] = size, shape
            size += shape.dtype.itemsize
            widest = max(widest, alignment(shape))
            setattr(cls, name, _Field(name, shape))
        cls.dtype = np.dtype(
            {
                "names": list(fields),
                "offsets": [offset for offset, _ in fields.values()],
                "formats": [shape.dtype for _, shape in fields.values()],
                "itemsize": size + -size % widest,
            }
        )
        cls.shape = Record(cls, fields, cls.dtype)

    def __init__(self) -> None:
        self._wrap(aligned_zeros(1, self.dtype))
        for name, value in self.defaults.items():
            setattr(self, name, value)

    @classmethod
    def at(cls, array: NDArray[Any], index: int) -> Self:
        """View one item of an array whose dtype is this struct's."""
        struct = cls.__new__(cls)
        struct._wrap(array[index : index + 1])
        return struct

    def _wrap(self, memory: NDArray[Any]) -> None:
        self.memory = memory
        self.address: int = memory.ctypes.data
        self.targets: dict[str, Any] = {}
        self.symbol: str | None = None
