package dev.tenon.session;

import dev.tenon.bind.context.SessionServices;
import dev.tenon.catalog.Sequence;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.storage.Store;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Draws the values of sequences for a session, and remembers the last of each. */
final class SessionSequences implements SessionServices.Sequences {
    private final Store store;
    private final BooleanSupplier isReadOnly;
    private final Map<String, Long> lastValues = new ConcurrentHashMap<>();

    SessionSequences(Store store, BooleanSupplier isReadOnly) {
        this.store = store;
        this.isReadOnly = isReadOnly;
    }

    @Override
    public void next(Sequence sequence, long[] values, int count) {
        if (isReadOnly.getAsBoolean()) {
            throw new TenonException(ErrorCode.READ_ONLY, "The session is read-only, so it cannot call nextval");
        }
        long first = store.draw(sequence, count);
        for (int row = 0; row < count; row++) {
            values[row] = sequence.value(first + row);
        }
        lastValues.put(sequence.id(), values[count - 1]);
    }

    @Override
    public long current(Sequence sequence) {
        Long last = lastValues.get(sequence.id());
        if (last == null) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "This session has not called nextval for \"" + sequence.name() + "\" yet");
        }
        return last;
    }
}
