package dev.tenon.io;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The file attributes that change when a file is written or replaced.
 *
 * @param inode zero where the file system has none
 * @param statusChanged the time of the last change of status, which no program can set back; {@code modified} where the
 *     file system keeps none
 */
public record FileVersion(long inode, Instant modified, Instant statusChanged) implements Serializable {
    /** Linux takes file times from a clock that ticks at least 100 times a second, and Windows 64 times. */
    private static final Duration TICK =
            Duration.ofMillis(System.getProperty("os.name").startsWith("Windows") ? 16 : 10);

    /** The tick of file systems that store whole seconds. FAT stores only even ones. */
    private static final Duration COARSE_TICK = Duration.ofSeconds(2);

    public static FileVersion ofTime(Instant modified) {
        return new FileVersion(0, modified, modified);
    }

    /** Whether its file system seems to keep only whole seconds. */
    boolean isCoarse() {
        return statusChanged.equals(statusChanged.truncatedTo(ChronoUnit.SECONDS));
    }

    /** Waits until the clock tick of the last write is over, since two writes within one tick leave the same times. */
    void awaitNextTick() {
        Duration tick = isCoarse() ? COARSE_TICK : TICK;
        Duration age = Duration.between(statusChanged, Instant.now());
        // A time far in the future comes from another machine's clock, and tells nothing of the file's age.
        if (age.abs().compareTo(tick) < 0) {
            long end = System.nanoTime() + tick.minus(age).toNanos();
            while (end - System.nanoTime() > 0) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
    }
}
