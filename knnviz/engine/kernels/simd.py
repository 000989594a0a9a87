"""Thirty-two numbers as one value in a kernel, which LLVM keeps in the machine's vector registers.

Lanes take `+`, `-`, `*`, `abs`, `min` and `max`, with lanes or with a number on the right. `a <= b` gives
an integer with a bit for each lane. Numba's own vectoriser keeps sums in memory, and cannot make such bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
_INDEX = ir.IntType(32)
Code = Callable[..., Any]


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), LANES))


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(ir.Undefined)
    first = builder.insert_element(empty, value, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, LANES)(None))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
    return builder.bitcast(start, context.get_value_type(Lanes(kind.dtype)).as_pointer())


@intrinsic
def _load(typing: Any, array: Any, offset: Any) -> tuple[Any, Code]:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return Lanes(array.dtype)(array, types.int64), code


@intrinsic
def _store(typing: Any, array: Any, offset: Any, lanes: Any) -> tuple[Any, Code]:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.int64, lanes), code


@intrinsic
def _splat(typing: Any, number: Any) -> tuple[Any, Code]:
    return Lanes(number)(number), lambda context, builder, signature, values: _repeat(builder, values[0])


@intrinsic
def _lowest_bit(typing: Any, bits: Any) -> tuple[Any, Code]:
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(1))


@intrinsic
def _count_bits(typing: Any, bits: Any) -> tuple[Any, Code]:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


# load(array, offset) and store(array, offset, lanes) take a contiguous array and an offset into its flat data.
load: Any = _load
store: Any = _store
splat: Any = _splat
lowest_bit: Any = _lowest_bit
count_bits: Any = _count_bits


def _define(function: Code, code: Code, gives_bits: bool = False) -> None:
    @type_callable(function)
    def typer(context: Any) -> Code:
        return lambda a, b: (types.int64 if gives_bits else a) if isinstance(a, Lanes) else None

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Float)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = values
        return code(builder, a, b if isinstance(signature.args[1], Lanes) else _repeat(builder, b))


def _at_most(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(LANES)), ir.IntType(64))


_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(operator.le, _at_most, gives_bits=True)


@type_callable(abs)
def _type_abs(context: Any) -> Code:
    return lambda a: a if isinstance(a, Lanes) else None


@lower_builtin(abs, Lanes)
def _abs(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name = f"llvm.fabs.v{LANES}f{signature.return_type.dtype.bitwidth}"
    kind = ir.FunctionType(values[0].type, [values[0].type])
    return builder.call(builder.module.declare_intrinsic(name, fnty=kind), values)
