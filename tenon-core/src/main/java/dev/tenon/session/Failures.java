package dev.tenon.session;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Translates any failure of a statement into a {@link DatabaseException}, the only exception that users see. */
final class Failures {
    private Failures() {}

    static <T> T translating(@Nullable SqlSource source, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error failure) {
            throw translate(source, failure);
        }
    }

    static DatabaseException translate(@Nullable SqlSource source, Throwable failure) {
        if (failure instanceof DatabaseException translated) {
            return translated;
        }
        TenonException known = classify(failure);
        DatabaseException exception =
                new DatabaseException(known.code(), source == null ? known.getMessage() : source.explain(known));
        exception.initCause(failure);
        return exception;
    }

    private static TenonException classify(Throwable failure) {
        if (failure instanceof TenonException known) {
            return known;
        }
        if (failure instanceof StackOverflowError) {
            return new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement, with the views that it reads, is nested too deeply; simplify it");
        }
        if (failure instanceof OutOfMemoryError) {
            return new TenonException(
                    ErrorCode.OUT_OF_MEMORY,
                    "The Java heap of " + ByteSize.format(Runtime.getRuntime().maxMemory())
                            + " is full; raise the JVM's -Xmx");
        }
        return new TenonException(ErrorCode.INTERNAL, "Internal error, a fault in Tenon: " + failure);
    }
}
