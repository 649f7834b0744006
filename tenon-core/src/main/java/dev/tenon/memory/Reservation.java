package dev.tenon.memory;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The memory reserved for one structure. Reserve before allocating anything large. Thread-safe; it holds no lock while others
 * spill, or while it waits.
 */
public final class Reservation implements AutoCloseable {
    private final MemoryAccount account;
    private final String purpose;
    private final LongConsumer changes;
    private long used;
    /** Taken from the budget ahead of use. Growth draws on it first, and while there is any, shrinking adds to it. */
    private long spare;

    private boolean keepsSpare;

    Reservation(MemoryAccount account, String purpose, LongConsumer changes) {
        this.account = account;
        this.purpose = purpose;
        this.changes = changes;
    }

    /** Reserves more, and waits if other statements must give it back first. Ends the statement with an error if it cannot be had. */
    public void grow(long amount) {
        if (!grow(amount, account::takeOrWait)) {
            throw new TenonException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Not enough memory for %s: it needs %s more, and %s is in use and cannot be spilled"
                            .formatted(
                                    purpose,
                                    ByteSize.format(amount),
                                    account.budget().usage(amount)));
        }
    }

    /** Reserves more if room can be made by spilling holders that are larger than {@code holder}. It never waits. */
    public boolean tryGrow(long amount, @Nullable Spillable holder) {
        return grow(amount, missing -> account.budget().take(missing, holder));
    }

    /** The limit of the budget that it draws on. */
    public long limit() {
        return account.budget().limit();
    }

    /** Reserves room for an optional structure that cannot spill. Later growth draws on that room, until {@link #trim}. */
    public boolean tryPin(long amount) {
        if (!account.budget().pin(amount)) {
            return false;
        }
        record(0, amount);
        return true;
    }

    /** Gives back what was pinned and not used. */
    public synchronized void trim() {
        release(spare);
        spare = 0;
        keepsSpare = false;
    }

    public synchronized void shrink(long amount) {
        used -= amount;
        if (keepsSpare) {
            spare += amount;
        } else {
            release(amount);
        }
    }

    /** Grows or shrinks to exactly {@code total}. Only for a reservation that one thread changes. */
    public void resize(long total) {
        grow(total - bytes());
    }

    public synchronized long bytes() {
        return used;
    }

    @Override
    public synchronized void close() {
        trim();
        shrink(used);
    }

    private boolean grow(long amount, LongPredicate take) {
        if (amount <= 0) {
            shrink(-amount);
            return true;
        }
        long drawn = useSpare(amount);
        if (drawn < amount) {
            if (!take.test(amount - drawn)) {
                shrink(drawn);
                return false;
            }
            record(amount - drawn, 0);
        }
        return true;
    }

    /** Uses as much of the amount as is spare, and returns that. */
    private synchronized long useSpare(long amount) {
        long drawn = Math.min(amount, spare);
        spare -= drawn;
        used += drawn;
        return drawn;
    }

    private synchronized void record(long usedBytes, long spareBytes) {
        account.add(usedBytes + spareBytes);
        changes.accept(usedBytes + spareBytes);
        used += usedBytes;
        spare += spareBytes;
        keepsSpare |= spareBytes > 0;
    }

    private void release(long amount) {
        if (amount != 0) {
            // In this order, or another thread could take the memory and report it while it still counts here.
            changes.accept(-amount);
            account.giveBack(amount);
        }
    }
}
