package dev.tenon.advice.analysis;

import dev.tenon.error.TenonException;
import org.jspecify.annotations.Nullable;

/** A diagnostic query failed or timed out, so the check that ran it reports nothing. */
public final class InconclusiveException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InconclusiveException(@Nullable TenonException cause) {
        super(cause);
    }
}
