"""Sixteen floats as one value in compiled code, which LLVM maps to whatever vector registers the processor has.

Loops over a hundred dimensions are too short for the compiler's own vectoriser, whose set-up and remainder then
take most of the time. Nothing here checks bounds: arrays are flat float32, and `at + LANES` is within them.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

from genderlens.jit import compiled
from genderlens.storage import Array

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_FAST = ("fast",)

intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
"""This is numba's decorator, with a type that lets callers leave out the first parameter."""


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes()


def element_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit the address of `array[at]`, for an intrinsic whose first two arguments are those."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]])


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(element_address(context, builder, signature, arguments), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """Return the lanes `array[at : at + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return _LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    """Write the lanes to `array[at : at + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _LANES), emit


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """Return lanes that all hold `number`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)([0] * LANES))

    return _LANES(types.float32), emit


@intrinsic
def times(_: Any, left: Any, right: Any) -> Any:
    """Multiply two values lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*arguments, flags=_FAST)

    return _LANES(_LANES, _LANES), emit


@intrinsic
def add_product(_: Any, start: Any, left: Any, right: Any) -> Any:
    """Return `start + left * right`, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(arguments[0], builder.fmul(*arguments[1:], flags=_FAST), flags=_FAST)

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def store_sums(_: Any, array: Any, at: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Store the sum of each of four values' lanes. Summing them together takes a third of the shuffles."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def add_halves(left: Any, right: Any, run: int, size: int) -> Any:
            low = [n // run * 2 * run + n % run for n in range(size)]
            halves = (
                builder.shuffle_vector(left, right, ir.VectorType(_INDEX, size)([n + shift for n in low]))
                for shift in (0, run)
            )
            return builder.fadd(*halves, flags=_FAST)

        left, right = (add_halves(arguments[n], arguments[n + 1], 8, 16) for n in (2, 4))
        sums = add_halves(left, right, 4, 16)
        sums = add_halves(sums, sums, 2, 8)
        sums = add_halves(sums, sums, 1, 4)
        address = builder.bitcast(_address(context, builder, signature, arguments), sums.type.as_pointer())
        builder.store(sums, address, align=4)

    return types.void(array, types.intp, _LANES, _LANES, _LANES, _LANES), emit


def aligned_zeros(*shape: int) -> Array:
    """Return float32 zeros that start on a cache line. Unlike numba, numpy asks the kernel for huge pages."""
    size = math.prod(shape)
    memory = np.empty(size + LANES, np.float32)
    memory.fill(0)
    return memory[-(memory.ctypes.data // 4) % LANES :][:size].reshape(shape)


@compiled(forceinline=True, error_model="numpy")
def aligned(height: int, width: int) -> Array:
    """Return float32 zeros, (height, width), that start on a cache line. So does each row if LANES divides `width`."""
    memory = np.zeros(height * width + LANES, np.float32)
    start = (LANES - np.intp(memory.ctypes.data) // 4 % LANES) % LANES
    return memory[start : start + height * width].reshape(height, width)
