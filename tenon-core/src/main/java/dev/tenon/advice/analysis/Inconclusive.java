package dev.tenon.advice.analysis;

import dev.tenon.error.TenonException;
import org.jspecify.annotations.Nullable;

/** A probe failed or ran out of time, so the suspicion that it was to settle is dropped. */
public final class Inconclusive extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Inconclusive(@Nullable TenonException cause) {
        super(cause);
    }
}
