"""Machine instructions that kernels need by name."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

# numba's own annotations give an intrinsic the signature of its definition.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


@intrinsic
def count_bits(_context: Any, _word: Any) -> Any:
    """The number of ones in a 64-bit word."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@intrinsic
def lowest_bit(_context: Any, _word: Any) -> Any:
    """The position of the lowest one in a 64-bit word that is not zero."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), generate


@intrinsic
def prefetch(_context: Any, array: Any, _index: Any) -> Any:
    """Start fetching `array[index]` into the cache. It changes nothing, and no index can make it fail."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(instruction, [address, word(0), word(3), word(1)])  # for reading, keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
