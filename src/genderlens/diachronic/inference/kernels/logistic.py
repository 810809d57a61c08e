"""The logistic terms of the likelihood's cells, for the sixteen floats of a value of `simd` at once.

The library's exp and log are not vectorised, so both are series here, which are good to six digits.
"""

import math
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function

from genderlens.simd import intrinsic

_LIMIT = 20  # beyond this score a sigmoid is 0 or 1 to nine digits
_EXPONENT_BIAS, _MANTISSA_BITS = 127, 23
_POWER_OF_TWO = [math.log(2) ** n / math.factorial(n) for n in range(7)]
_ARTANH = [2 / (2 * n + 1) for n in range(6)]


class _Arithmetic:
    """This emits instructions on vectors of one type, for which plain numbers may stand."""

    def __init__(self, builder: Any, kind: Any) -> None:
        self._builder, self._kind = builder, kind

    def __call__(self, instruction: str, left: Any, right: Any) -> Any:
        """No division is replaced by an estimate of the reciprocal, whose correction would take longer."""
        return getattr(self._builder, instruction)(self._vector(left), self._vector(right), flags=("contract", "nsz"))

    def _vector(self, value: Any) -> Any:
        return self._kind([float(value)] * self._kind.count) if isinstance(value, int | float) else value

    def bounded(self, value: Any, comparison: str, bound: Any) -> Any:
        """Return the bound wherever `value comparison bound` holds, so a NaN stays one."""
        bound = self._vector(bound)
        return self._builder.select(self._builder.fcmp_ordered(comparison, value, bound), bound, value)

    def polynomial(self, x: Any, coefficients: Sequence[float]) -> Any:
        """Sum the even and the odd powers apart, which halves the chain of instructions that wait for each other."""
        square, sums = self("fmul", x, x), []
        for *lower, total in (coefficients[0::2], coefficients[1::2]):
            for coefficient in reversed(lower):
                total = self("fadd", self("fmul", total, square), coefficient)
            sums.append(total)
        return self("fadd", self("fmul", sums[1], x), sums[0])

    def decay(self, s: Any) -> Any:
        """Return exp(-s), as a whole power of two times the rest."""
        builder, kind = self._builder, self._kind
        power = self("fmul", self.bounded(self.bounded(s, ">", _LIMIT), "<", -_LIMIT), -1 / math.log(2))
        rint = get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), f"llvm.rint.v{kind.count}f32")
        whole = builder.call(rint, [power])
        bits = self("fadd", self("fmul", whole, 1 << _MANTISSA_BITS), _EXPONENT_BIAS << _MANTISSA_BITS)
        scale = builder.bitcast(builder.fptosi(bits, ir.VectorType(ir.IntType(32), kind.count)), kind)
        return self("fmul", self.polynomial(self("fsub", power, whole), _POWER_OF_TWO), scale)


@intrinsic
def derivatives(_: Any, scores: Any, positive: Any, negative: Any) -> Any:
    """Return the derivative of n+ log sigmoid(s) + n- log sigmoid(-s) by the score, and minus the second one."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (s, plus, minus), do = arguments, _Arithmetic(builder, arguments[0].type)
        divisor = do("fadd", do.decay(s), 1)
        expected = do("fdiv", do("fadd", plus, minus), divisor)
        both = do("fsub", plus, expected), do("fsub", expected, do("fdiv", expected, divisor))
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(scores, 2)(scores, positive, negative), emit


@intrinsic
def add_loss(_: Any, start: Any, scores: Any, positive: Any, negative: Any) -> Any:
    """Return `start` - n+ log sigmoid(s) - n- log sigmoid(-s).

    With e = exp(-|s|), log(1 + e) is 2 artanh(e / (2 + e)).
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (total, s, plus, minus), do = arguments, _Arithmetic(builder, arguments[0].type)
        above = do.bounded(s, "<", 0)
        below = do("fsub", above, s)
        e = do.decay(do("fadd", above, below))
        z = do("fdiv", e, do("fadd", e, 2))
        shared = do("fmul", z, do.polynomial(do("fmul", z, z), _ARTANH))
        for count, excess in ((plus, below), (minus, above)):
            total = do("fadd", do("fmul", count, do("fadd", excess, shared)), total)
        return total

    return start(start, scores, positive, negative), emit
