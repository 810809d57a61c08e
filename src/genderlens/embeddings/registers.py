"""A stretch of a vector as one value in compiled code, which stays in the processor's registers while it is used.

AVX2 has sixteen registers of eight floats, so a whole vector of 100 dimensions fits, and each multiplication then needs
only one load. Nothing here checks bounds: arrays are flat, and those of numbers are float32.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from genderlens.simd import element_address, intrinsic

FLOATS, LINE = 8, 16
"""The floats in a register, and in a cache line."""
MOST_REGISTERS = 14
"""The other two hold a factor or a sum."""

_REGISTER = ir.VectorType(ir.FloatType(), FLOATS)
_INDEX = ir.IntType(32)
_FUSED = ("contract",)


class _Stretch(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(name=f"Stretch{count}")


@register_model(_Stretch)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Stretch) -> None:
        super().__init__(manager, kind, ir.ArrayType(_REGISTER, kind.count))  # type: ignore[no-untyped-call]


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> list[Any]:
    """Return the addresses of so many registers' floats, in the first argument from the place in the second on."""
    first = builder.bitcast(element_address(context, builder, signature, arguments), _REGISTER.as_pointer())
    return [builder.gep(first, [_INDEX(number)]) for number in range(count)]


def _read(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> list[Any]:
    addresses = _addresses(context, builder, signature, arguments, count)
    return [builder.load(address, align=4, typ=_REGISTER) for address in addresses]


def _shuffle(builder: Any, left: Any, right: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INDEX, FLOATS)(places))


@intrinsic
def read(_: Any, array: Any, at: Any, registers: Any) -> Any:
    """Return the stretch that starts at `array[at]`, with FLOATS numbers for each item of the tuple `registers`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.pack_array(builder, _read(context, builder, signature, arguments, len(registers)))

    return _Stretch(len(registers))(array, types.intp, registers), emit


@intrinsic
def write(_: Any, array: Any, at: Any, stretch: Any) -> Any:
    """Store the stretch from `array[at]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for number, address in enumerate(_addresses(context, builder, signature, arguments, stretch.count)):
            builder.store(builder.extract_value(arguments[2], number), address, align=4)

    return types.void(array, types.intp, stretch), emit


@intrinsic
def scaled_onto(_: Any, array: Any, at: Any, factor: Any, stretch: Any) -> Any:
    """Return the stretch plus `factor` times the numbers from `array[at]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_REGISTER(ir.Undefined), arguments[2], _INDEX(0))
        factors, sums = _shuffle(builder, first, first, [0] * FLOATS), []
        for number, part in enumerate(_read(context, builder, signature, arguments, stretch.count)):
            product = builder.fmul(factors, part, flags=_FUSED)
            sums.append(builder.fadd(builder.extract_value(arguments[3], number), product, flags=_FUSED))
        return cgutils.pack_array(builder, sums)

    return stretch(array, types.intp, types.float32, stretch), emit


@intrinsic
def dot(_: Any, array: Any, at: Any, stretch: Any) -> Any:
    """Return one register whose floats add up to the dot product of the stretch and the numbers from `array[at]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums: list[Any] = []  # two, so that each addition need not wait for the last
        for number, part in enumerate(_read(context, builder, signature, arguments, stretch.count)):
            product = builder.fmul(builder.extract_value(arguments[2], number), part, flags=_FUSED)
            sums.append(product if number < 2 else builder.fadd(sums.pop(0), product, flags=_FUSED))
        return cgutils.pack_array(builder, [builder.fadd(*sums)])

    return _Stretch(1)(array, types.intp, stretch), emit


@intrinsic
def totals(_: Any, array: Any, at: Any) -> Any:
    """Return one register with the sums of the FLOATS runs of FLOATS numbers from `array[at]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = _read(context, builder, signature, arguments, FLOATS)
        for run in (1, 2, 4):  # each turn merges two registers into one, with half as many terms for each sum
            own = [place + FLOATS * bool(place & run) for place in range(FLOATS)]
            other = [(place ^ run) + FLOATS * bool(place & run) for place in range(FLOATS)]
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [builder.fadd(_shuffle(builder, *pair, own), _shuffle(builder, *pair, other)) for pair in pairs]
        return cgutils.pack_array(builder, parts)

    return _Stretch(1)(array, types.intp), emit


@intrinsic
def prefetch(_: Any, array: Any, at: Any, registers: Any) -> Any:
    """Start to bring the stretch that `read` would return into the cache."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for address in _addresses(context, builder, signature, arguments, len(registers))[:: LINE // FLOATS]:
            builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(array, types.intp, registers), emit
