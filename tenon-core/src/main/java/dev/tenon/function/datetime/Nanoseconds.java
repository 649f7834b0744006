package dev.tenon.function.datetime;

import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.type.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits nanosecond times and timestamps into microseconds and a remainder, and recombines them. Calendar, time zone
 * and interval arithmetic all work in microseconds, and leave the remainder unchanged.
 */
public final class Nanoseconds {
    public static final int PER_MICRO = 1_000;

    private Nanoseconds() {}

    /** The microseconds, rounded down. */
    public static LongVector micros(Vector nanos, Scratch scratch) {
        long[] micros = scratch.longs(nanos.size());
        if (nanos instanceof LongVector longs) {
            for (int row = 0; row < nanos.size(); row++) {
                micros[row] = Math.floorDiv(longs.values()[row], PER_MICRO);
            }
        } else {
            WideVector wide = (WideVector) nanos;
            for (int row = 0; row < nanos.size(); row++) {
                micros[row] = micros(wide.high()[row], wide.low()[row]);
            }
        }
        return new LongVector(nanos.size(), micros, nanos.nulls());
    }

    /**
     * Divides a 128-bit value by 1,000, in digits of 32 bits. The quotient fits a {@code long}, as every timestamp's
     * microseconds do.
     */
    public static long micros(long high, long low) {
        long upper = (high << Integer.SIZE) | (low >>> Integer.SIZE);
        long lower = ((long) Math.floorMod(upper, PER_MICRO) << Integer.SIZE) | (low & 0xFFFF_FFFFL);
        return (Math.floorDiv(upper, PER_MICRO) << Integer.SIZE) + lower / PER_MICRO;
    }

    /** The remainder of each value after {@link #micros}: 0 to 999. */
    public static long[] remainders(Vector nanos, LongVector micros, Scratch scratch) {
        long[] low = nanos instanceof WideVector wide ? wide.low() : ((LongVector) nanos).values();
        long[] rest = scratch.longs(nanos.size());
        for (int row = 0; row < nanos.size(); row++) {
            rest[row] = low[row] - micros.values()[row] * PER_MICRO;
        }
        return rest;
    }

    /** Combines microseconds and optional remainders into nanoseconds. */
    public static Vector of(LongVector micros, long @Nullable [] rest, Scratch scratch) {
        long[] high = scratch.longs(micros.size());
        long[] low = scratch.longs(micros.size());
        for (int row = 0; row < micros.size(); row++) {
            long whole = micros.values()[row] * PER_MICRO;
            long added = rest == null ? 0 : rest[row];
            low[row] = whole + added;
            high[row] = Math.multiplyHigh(micros.values()[row], PER_MICRO) + Int128.carry(whole, added);
        }
        return new WideVector(micros.size(), high, low, micros.nulls()).narrowed();
    }

    /**
     * Adds a microsecond overload and its nanosecond counterpart, for a function that shifts the time or timestamp at
     * argument {@code index}. {@code kernels} need only handle microseconds.
     */
    public static FunctionDefinition addOverloads(
            FunctionDefinition function, Signature signature, int index, Function<CallSite, Kernel> kernels) {
        Signature finer = new Signature(
                IntStream.range(0, signature.parameters().size())
                        .mapToObj(at -> at == index
                                ? signature.parameters().get(at).withNanoseconds()
                                : signature.parameters().get(at))
                        .toList(),
                signature.result().withNanoseconds(),
                signature.canFail());
        return function.generic(
                        operands -> anyHasNanoseconds(operands) ? finer.match(operands) : null,
                        site -> withNanoseconds(
                                index,
                                kernels.apply(
                                        new CallSite(site.name(), signature, site.constants(), site.environment()))))
                .specialized(signature, kernels);
    }

    public static boolean anyHasNanoseconds(List<Operand> operands) {
        return operands.stream().anyMatch(operand -> operand.type().hasNanoseconds());
    }

    /** Adapts a microsecond kernel to a nanosecond argument at {@code index}. */
    private static Kernel withNanoseconds(int index, Kernel ofMicros) {
        return arguments -> mapMicros(
                arguments.vector(index),
                micros -> (LongVector) ofMicros.apply(arguments.with(index, micros)),
                arguments.scratch());
    }

    /** Applies a function to the microseconds, and keeps the remainders. */
    public static Vector mapMicros(Vector nanos, UnaryOperator<LongVector> move, Scratch scratch) {
        LongVector micros = micros(nanos, scratch);
        long[] rest = remainders(nanos, micros, scratch);
        return of(move.apply(micros), rest, scratch);
    }
}
