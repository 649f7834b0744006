package dev.tenon.advice.analysis;

import dev.tenon.error.TenonException;
import org.jspecify.annotations.Nullable;

/** A probe failed or ran out of time, so the suspicion that it was to settle is dropped. */
public final class InconclusiveException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InconclusiveException(@Nullable TenonException cause) {
        super(cause);
    }
}
