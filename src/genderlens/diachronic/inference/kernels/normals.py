"""The float32 normal numbers of numpy's default generator, several times as fast.

These are the same numbers, by the ziggurat method (Marsaglia & Tsang 2000) on the stream of PCG64 (O'Neill 2014).
numpy calls a function for each of them, and takes a branch on its sign, which cannot be foreseen.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.np.random._constants import fi_float, ki_float, wi_float, ziggurat_nor_inv_r_f, ziggurat_nor_r_f

from genderlens.jit import compiled
from genderlens.simd import intrinsic
from genderlens.storage import Array, Json

_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_F = np.float32
_U = np.uint64
_SIGNED_WIDTHS = np.concatenate([wi_float, -wi_float])
_TAIL, _INVERSE_TAIL = _F(ziggurat_nor_r_f), _F(ziggurat_nor_inv_r_f)
_BATCH = 1024
_HELPER: Json = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
_Stream = tuple[Array, Array, Array]
"""These are the halves of the state and of its increment, a batch of words of 32 bits, and how many were taken."""


def standard_normal(generator: np.random.Generator, shape: int | tuple[int, ...]) -> Array:
    """Return `generator.standard_normal(shape, np.float32)`, and leave the generator as that would."""
    if not isinstance(bits := generator.bit_generator, np.random.PCG64):
        return generator.standard_normal(shape, np.float32)
    state, out, words = bits.state, np.empty(shape, np.float32), np.empty(_BATCH, np.uint32)
    # The generator may hold back half of its last 64 bits, which is then the last word of the batch before the first.
    words[-1], taken = state["uinteger"], np.array([-state["has_uint32"]])
    fill_normal((_halves(state), words, taken), out.reshape(-1))
    if (used := int(taken[0])) >= 0:
        bits.advance(used // 2)
        generator.integers(1 << 32, size=used % 2, dtype=np.uint32)
    return out


def new_streams(generators: Sequence[np.random.Generator]) -> _Stream:
    """Return streams for `fill_normal` from unused default generators, which are left as they are.

    The first and the last array have a row for each. They share the second, so they must be used one after the other.
    """
    states = np.stack([_halves(each.bit_generator.state) for each in generators])
    return states, np.empty(_BATCH, np.uint32), np.zeros((len(states), 1), np.int64)


def _halves(state: Mapping[str, Any]) -> Array:
    return np.array([*divmod(state["state"]["state"], 1 << 64), *divmod(state["state"]["inc"], 1 << 64)], _U)


@intrinsic
def _step(_: Any, high: Any, low: Any, add_high: Any, add_low: Any) -> Any:
    """Return the halves of the next state of 128 bits, for which numba has no type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, half = ir.IntType(128), ir.IntType(64)
        state, increment = (
            builder.or_(builder.shl(builder.zext(upper, wide), wide(64)), builder.zext(lower, wide))
            for upper, lower in (arguments[:2], arguments[2:])
        )
        state = builder.add(builder.mul(state, wide(_MULTIPLIER)), increment)
        halves = [builder.trunc(builder.lshr(state, wide(shift)), half) for shift in (64, 0)]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.uint64, 2)(*[types.uint64] * 4), emit


@njit(error_model="numpy", **_HELPER)
def _word(stream: _Stream) -> np.int64:
    """Take the next 32 bits."""
    state, words, taken = stream
    at = taken[0] % _BATCH
    if at == 0:
        high, low, add_high, add_low = state[0], state[1], state[2], state[3]
        for n in range(0, _BATCH, 2):
            high, low = _step(high, low, add_high, add_low)
            folded, turn = high ^ low, high >> _U(58)
            bits = (folded >> turn) | (folded << (-turn & _U(63)))
            words[_U(n)], words[_U(n + 1)] = bits, bits >> _U(32)
        state[0], state[1] = high, low
    taken[0] += 1
    return np.int64(words[at])


@njit(error_model="numpy", **_HELPER)
def _uniform(stream: _Stream) -> _F:
    return _F(_word(stream) >> 8) * _F(2**-24)


@compiled(nogil=True, error_model="numpy", _nrt=False)
def fill_normal(stream: _Stream, out: Array) -> None:
    """Fill `out`. Of a word, 8 bits choose the ziggurat's layer, one the sign, and 23 the size."""
    (_, words, taken), done = stream, 0
    while done < len(out):
        bits = _word(stream)
        layer, size = bits & 255, bits >> 9
        x = _F(size) * _SIGNED_WIDTHS[bits & 511]
        if size >= ki_float[layer]:
            if layer == 0:
                beyond = height = _F(0)
                while height + height <= beyond * beyond:
                    beyond, height = -_INVERSE_TAIL * np.log1p(-_uniform(stream)), -np.log1p(-_uniform(stream))
                x = -(_TAIL + beyond) if size & 256 else _TAIL + beyond
            elif (fi_float[layer - 1] - fi_float[layer]) * _uniform(stream) + fi_float[layer] >= math.exp(-0.5 * x * x):
                continue
        out[done] = x
        done += 1
        # Nearly every word falls within its layer's rectangle, and is a number at once.
        at, run, most = taken[0] % _BATCH, 0, min(-taken[0] % _BATCH, len(out) - done)
        while run < most:
            bits = np.int64(words[_U(at + run)])
            if bits >> 9 >= ki_float[bits & 255]:
                break
            out[_U(done + run)] = _F(bits >> 9) * _SIGNED_WIDTHS[bits & 511]
            run += 1
        taken[0] += run
        done += run
