"""Counters by which threads in compiled code share out work and wait for each other. They lie in arrays of intp."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from genderlens.simd import element_address, intrinsic


@intrinsic
def increment(_: Any, counters: Any, at: Any) -> Any:
    """Add one to `counters[at]`, and return what it was. A thread that waits for this sees all that came before."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = context.get_constant(types.intp, 1)
        return builder.atomic_rmw("add", element_address(context, builder, signature, arguments), one, "acq_rel")

    return types.intp(counters, types.intp), emit


@intrinsic
def claim(_: Any, counters: Any, at: Any, number: Any) -> Any:
    """Add one to `counters[at]` if it is this number, and tell whether it was. Only one thread can succeed."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = element_address(context, builder, signature, arguments)
        following = builder.add(arguments[2], context.get_constant(types.intp, 1))
        return builder.extract_value(builder.cmpxchg(address, arguments[2], following, "acq_rel", "acquire"), 1)

    return types.boolean(counters, types.intp, types.intp), emit


@intrinsic
def wait_for(_: Any, counters: Any, at: Any, value: Any) -> Any:
    """Return once `counters[at]` has reached the value. Until then, offer the core to any other thread."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = element_address(context, builder, signature, arguments)
        look, wait, done = (builder.append_basic_block(name) for name in ("look", "wait", "done"))
        builder.branch(look)
        builder.position_at_end(look)
        found = builder.load_atomic(address, "acquire", align=8, typ=arguments[2].type)
        builder.cbranch(builder.icmp_signed("<", found, arguments[2]), wait, done)
        builder.position_at_end(wait)
        kind = ir.FunctionType(ir.IntType(32), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "sched_yield"), [])
        builder.branch(look)
        builder.position_at_end(done)

    return types.void(counters, types.intp, types.intp), emit
