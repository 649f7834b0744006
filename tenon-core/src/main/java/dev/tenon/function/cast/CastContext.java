package dev.tenon.function.cast;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.type.Type;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The state of casting one vector: its input and types, and the rows that failed to convert. */
final class CastContext {
    private final Vector input;
    private final Type from;
    private final Type to;
    private final boolean orNull;
    private final Scratch scratch;
    private boolean @Nullable [] rejected;

    CastContext(Vector input, Type from, Type to, boolean orNull, Scratch scratch) {
        this.input = input;
        this.from = from;
        this.to = to;
        this.orNull = orNull;
        this.scratch = scratch;
    }

    Vector input() {
        return input;
    }

    int count() {
        return input.size();
    }

    Type from() {
        return from;
    }

    Type to() {
        return to;
    }

    boolean orNull() {
        return orNull;
    }

    Scratch scratch() {
        return scratch;
    }

    /**
     * Raises the cast error for a row or, under TRY_CAST, marks the row NULL. A row that is already NULL is ignored.
     */
    void reject(int row) {
        if (input.isNull(row)) {
            return;
        }
        if (!orNull) {
            throw failure(row);
        }
        if (rejected == null) {
            rejected = scratch.booleans(count(), false);
        }
        rejected[row] = true;
    }

    /** The NULL flags of the result, once every row has been seen. */
    boolean @Nullable [] nulls() {
        return Nulls.either(input.nulls(), rejected, count(), scratch);
    }

    private TenonException failure(int row) {
        String message = "Cannot cast " + ValueText.describe(from, input, row) + " to ";
        if (to.equals(Type.DECFLOAT)) {
            return new TenonException(ErrorCode.INVALID_CAST, message + "a number, with which it is compared");
        }
        if (from.equals(Type.DECFLOAT)) {
            return new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    message + to + " without changing it; cast both sides to a type that holds them");
        }
        return from.isNumeric()
                ? new TenonException(ErrorCode.OUT_OF_RANGE, message + to + ": it is out of range")
                : new TenonException(ErrorCode.INVALID_CAST, message + to + expectedForm());
    }

    private String expectedForm() {
        return switch (to.withoutNanoseconds().kind()) {
            case DATE -> "; expected a real date as YYYY-MM-DD";
            case TIME -> "; expected HH:MM[:SS]";
            case TIMESTAMP, TIMESTAMP_TZ -> "; expected a real date and time as YYYY-MM-DD [HH:MM[:SS] [zone]]";
            case INTERVAL -> "; expected amounts and units, such as '1 day 2 hours'";
            case LIST -> "; expected [a, b]";
            case STRUCT -> "; expected {name: value}, with the names of its fields";
            case MAP -> "; expected {key=value}";
            case UUID -> "; expected 32 hexadecimal digits";
            case BLOB -> "; write a backslash or a byte outside ASCII as \\xHH";
            default -> "";
        };
    }
}
