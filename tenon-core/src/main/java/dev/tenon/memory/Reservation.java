package dev.tenon.memory;

/** The memory set aside for one structure. Reserve before allocating anything large. Thread-safe. */
public final class Reservation implements AutoCloseable {
    private final MemoryAccount account;
    private final String purpose;
    private long bytes;
    private long peakBytes;

    Reservation(MemoryAccount account, String purpose) {
        this.account = account;
        this.purpose = purpose;
    }

    /** Reserves more, or ends the statement with an error. */
    public synchronized void grow(long amount) {
        resize(bytes + amount);
    }

    public synchronized void shrink(long amount) {
        resize(bytes - amount);
    }

    /** Grows or shrinks to exactly {@code total}. */
    public synchronized void resize(long total) {
        if (total != bytes && !account.tryChange(total - bytes)) {
            throw account.refusal(purpose, total - bytes);
        }
        bytes = total;
        peakBytes = Math.max(peakBytes, total);
    }

    public synchronized long bytes() {
        return bytes;
    }

    public synchronized long peakBytes() {
        return peakBytes;
    }

    @Override
    public void close() {
        resize(0);
    }
}
