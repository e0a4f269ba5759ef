"""Fixed-width vectors for compiled loops.

Numba's own vectoriser keeps running values in memory and stops at 256 bits. These are LLVM vectors, which
stay in registers and compile to whatever the processor has. Nothing here checks bounds.

Numba's cache does not watch this file: after a change, delete `__pycache__` beside it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from icdcore.common.arrays import Floats

LINE_BYTES = 64


def aligned(rows: int, columns: int, dtype: Any, zeroed: bool = True) -> Floats:
    """A matrix that starts on a cache line, since a load across two lines costs double."""
    size = rows * columns * np.dtype(dtype).itemsize
    raw: Any = (np.zeros if zeroed else np.empty)(size + LINE_BYTES, np.uint8)
    start = -raw.ctypes.data % LINE_BYTES
    return np.asarray(raw[start : start + size].view(dtype).reshape(rows, columns))


def round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(name=f"Vector({dtype}, {lanes})")

    def llvm(self) -> Any:
        return ir.VectorType(ir.FloatType() if self.dtype.bitwidth == 32 else ir.DoubleType(), self.lanes)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm())


def _address(context: Any, builder: Any, kinds: Any, values: Any, vector: _Vector) -> Any:
    matrix = context.make_array(kinds[0])(context, builder, values[0])
    index = [context.cast(builder, values[i], kinds[i], types.intp) for i in (1, 2)]
    cell = cgutils.get_item_pointer(context, builder, kinds[0], matrix, index)
    return builder.bitcast(cell, vector.llvm().as_pointer())


def _call(builder: Any, name: str, vector: _Vector, returns: Any, values: Any, flags: Any = ()) -> Any:
    shape = ir.FunctionType(returns, [value.type for value in values])
    full_name = f"llvm.{name}.v{vector.lanes}f{vector.dtype.bitwidth}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, shape, full_name), values, fastmath=flags
    )


def _load(_: Any, matrix: Any, row: Any, column: Any, size: Any) -> Any:
    """`load(matrix, row, column, size)`: the `size` bytes of a row from that column on."""
    if not isinstance(size, types.IntegerLiteral):
        return None
    vector = _Vector(matrix.dtype, size.literal_value * 8 // matrix.dtype.bitwidth)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, values, vector), align=1)

    return vector(matrix, row, column, size), generate


def _store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """`store(matrix, row, column, vector)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature.args, values, vector), align=1)

    return types.void(matrix, row, column, vector), generate


def _fill(_: Any, vector: Any, number: Any) -> Any:
    """`fill(vector, number)`: a vector of the same type with `number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lane = context.cast(builder, values[1], number, vector.dtype)
        first = builder.insert_element(ir.Constant(vector.llvm(), None), lane, ir.IntType(32)(0))
        return builder.shuffle_vector(
            first, first, ir.Constant(ir.VectorType(ir.IntType(32), vector.lanes), None)
        )

    return vector(vector, number), generate


def _gap(_: Any, left: Any, right: Any) -> Any:
    """`gap(a, b)`: |a − b|."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "fabs", left, left.llvm(), [builder.fsub(*values)])

    return left(left, right), generate


def _root(_: Any, vector: Any) -> Any:
    """`root(vector)`: the square root of each lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "sqrt", vector, vector.llvm(), values)

    return vector(vector), generate


def _total(_: Any, vector: Any) -> Any:
    """`total(vector)`: the sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lane = vector.llvm().element
        return _call(builder, "vector.reduce.fadd", vector, lane, [lane(-0.0), values[0]], ("reassoc",))

    return vector.dtype(vector), generate


def _lanewise(operators: tuple[Any, ...], instruction: str) -> None:
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*values, flags=("contract",))

        return left(left, right), generate

    native = intrinsic(apply)

    def choose(left: Any, right: Any) -> Any:
        def run(left: Any, right: Any) -> Any:
            return native(left, right)

        return run if isinstance(left, _Vector) and left == right else None

    for symbol in operators:
        overload(symbol)(choose)


_lanewise((operator.add, operator.iadd), "fadd")
_lanewise((operator.sub,), "fsub")
_lanewise((operator.mul,), "fmul")
_lanewise((operator.truediv,), "fdiv")

load: Callable[..., Any] = intrinsic(prefer_literal=True)(_load)
store: Callable[..., None] = intrinsic(_store)
fill: Callable[..., Any] = intrinsic(_fill)
gap: Callable[..., Any] = intrinsic(_gap)
root: Callable[..., Any] = intrinsic(_root)
total: Callable[..., float] = intrinsic(_total)
