"""Teaches Numba our structs and arrays: a value is a bare pointer, and an access is one load or store."""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_cast, lower_constant, lower_getattr_generic, lower_setattr_generic
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import models, register_model, typeof_impl

from kibitz.native import machine
from kibitz.native.kernels import passed_as
from kibitz.native.layout import Link, Number, Record, Row, Shape, Struct

BYTE, WORD = ir.IntType(8), ir.IntType(64)
ADDRESS = BYTE.as_pointer()


class Reference(types.Type):
    """The Numba type of a struct or an array."""

    def __init__(self, shape: Row | Record) -> None:
        self.shape = shape
        super().__init__(_name(shape))

    @property
    def key(self) -> Shape:
        return self.shape

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        """An array may forget its length."""
        forgets = isinstance(self.shape, Row) and getattr(other, "shape", None) == Row(self.shape.item, None)
        return Conversion.safe if forgets else None


def _name(shape: Shape) -> str:
    if isinstance(shape, Row):
        return f"Array[{_name(shape.item)}, {shape.length}]"
    return shape.owner.__name__ if isinstance(shape, Record) else str(shape.dtype)


def value_type(shape: Shape) -> Any:
    """The Numba type of what reading this shape gives."""
    shape = passed_as(shape)
    if isinstance(shape, Number):
        return numba.from_dtype(shape.dtype)
    return Reference(shape.target if isinstance(shape, Link) else shape)


def _is_pointer(shape: Shape) -> bool:
    return isinstance(shape, Link) or (isinstance(shape, Row) and shape.length is None)


def _read(context: Any, builder: Any, address: Any, shape: Shape) -> Any:
    if _is_pointer(shape):
        return builder.load(builder.bitcast(address, ADDRESS.as_pointer()))
    if not isinstance(shape, Number):
        return address
    stored = numba.from_dtype(shape.dtype)
    value = context.unpack_value(builder, stored, builder.bitcast(address, context.get_data_type(stored).as_pointer()))
    return context.cast(builder, value, stored, value_type(shape))


def _write(context: Any, builder: Any, address: Any, shape: Shape, value: Any, given: Any) -> None:
    """Assigning a struct or an array of known length copies it."""
    if isinstance(shape, Number):
        stored = numba.from_dtype(shape.dtype)
        address = builder.bitcast(address, context.get_data_type(stored).as_pointer())
        context.pack_value(builder, stored, context.cast(builder, value, given, stored), address)
        return
    value = context.cast(builder, value, given, value_type(shape))
    if _is_pointer(shape):
        builder.store(value, builder.bitcast(address, ADDRESS.as_pointer()))
    else:
        cgutils.raw_memcpy(builder, address, value, WORD(shape.dtype.itemsize), 1)


def _item_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = signature.args[0].shape
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    if machine.CHECK_BOUNDS and row.length is not None:
        with builder.if_then(builder.icmp_unsigned(">=", index, WORD(row.length)), likely=False):
            cgutils.printf(builder, f"index %lld is outside {_name(row)} in {builder.function.name}\n", index)
            exit_type = ir.FunctionType(ir.VoidType(), [ir.IntType(32)])
            builder.call(cgutils.get_or_insert_function(builder.module, exit_type, "exit"), [ir.IntType(32)(70)])
    items = builder.bitcast(arguments[0], ir.ArrayType(BYTE, row.item.dtype.itemsize).as_pointer())
    return builder.bitcast(builder.gep(items, [index], inbounds=True), ADDRESS)


def _is_indexing(arguments: Any) -> bool:
    array, index = arguments[:2]
    is_array = isinstance(array, Reference) and isinstance(array.shape, Row)
    return is_array and isinstance(index, types.Integer | types.Boolean)


class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, struct: Reference, name: str) -> Any:
        found = isinstance(struct.shape, Record) and struct.shape.fields.get(name)
        return value_type(found[1]) if found else None


class _GetItem(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        return value_type(arguments[0].shape.item)(*arguments) if _is_indexing(arguments) else None


class _SetItem(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.none(*arguments) if _is_indexing(arguments) else None


def _get_field(context: Any, builder: Any, struct: Any, address: Any, name: str) -> Any:
    offset, shape = struct.shape.fields[name]
    return _read(context, builder, builder.gep(address, [WORD(offset)], inbounds=True), shape)


def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    offset, shape = signature.args[0].shape.fields[name]
    address = builder.gep(arguments[0], [WORD(offset)], inbounds=True)
    _write(context, builder, address, shape, arguments[1], signature.args[1])


def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _read(context, builder, _item_address(context, builder, signature, arguments), signature.args[0].shape.item)


def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _item_address(context, builder, signature, arguments)
    _write(context, builder, address, signature.args[0].shape.item, arguments[2], signature.args[2])
    return context.get_dummy_value()


def _exported_struct(_context: Any, builder: Any, _type: Any, struct: Struct) -> Any:
    if struct.symbol is None:
        raise TypeError(f"a kernel can name a global {type(struct).__name__} only if it is `exported`")
    return builder.module.globals.get(struct.symbol) or ir.GlobalVariable(builder.module, BYTE, struct.symbol)


register_model(Reference)(models.OpaqueModel)
typeof_impl.register(Struct)(lambda struct, _: Reference(struct.shape))
templates.infer_getattr(_Fields)
templates.infer_global(operator.getitem)(_GetItem)
templates.infer_global(operator.setitem)(_SetItem)
lower_getattr_generic(Reference)(_get_field)
lower_setattr_generic(Reference)(_set_field)
for _index in (types.Integer, types.Boolean):
    lower_builtin(operator.getitem, Reference, _index)(_get_item)
    lower_builtin(operator.setitem, Reference, _index, types.Any)(_set_item)
lower_constant(Reference)(_exported_struct)
lower_cast(Reference, Reference)(lambda _context, _builder, _from, _to, address: address)
