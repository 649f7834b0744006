package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;
import static dev.tenon.type.Interval.MICROS_PER_DAY;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;

/**
 * Converts between instants and the local time of one zone, both in microseconds. It caches the offset of the last
 * period between two transitions, so nearby values cost two comparisons each. Not thread-safe.
 */
public final class ZoneConverter {
    private final ZoneRules rules;

    /** The offset holds for instants from {@code start} to before {@code end}. */
    private long start;

    private long end;
    private long offset;

    public ZoneConverter(ZoneId id) {
        rules = id.getRules();
    }

    /** Looks up a zone of the IANA database, ignoring case. */
    public static Optional<ZoneConverter> named(String name) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(id -> new ZoneConverter(ZoneId.of(id)));
    }

    public long offsetAt(long instant) {
        if (instant < start || instant >= end) {
            moveTo(instant);
        }
        return offset;
    }

    public long toWallClock(long instant) {
        return Infinities.isInfiniteTimestamp(instant) ? instant : instant + offsetAt(instant);
    }

    /** An ambiguous local time gives the later instant. A local time in a gap uses the offset before the gap. */
    public long toInstant(long wallClock) {
        if (Infinities.isInfiniteTimestamp(wallClock)) {
            return wallClock;
        }
        long later = offsetAt(wallClock + MICROS_PER_DAY);
        if (offsetAt(wallClock - later) == later) {
            return wallClock - later;
        }
        return wallClock - offsetAt(wallClock - MICROS_PER_DAY);
    }

    public LongVector toWallClock(Vector instants, Scratch scratch) {
        long[] values = ((LongVector) instants).values();
        long[] results = scratch.longs(instants.size());
        for (int row = 0; row < instants.size(); row++) {
            results[row] = instants.isNull(row) ? 0 : toWallClock(values[row]);
        }
        return new LongVector(instants.size(), results, instants.nulls());
    }

    public LongVector toInstants(Vector wallClocks, Scratch scratch) {
        long[] values = ((LongVector) wallClocks).values();
        long[] results = scratch.longs(wallClocks.size());
        for (int row = 0; row < wallClocks.size(); row++) {
            results[row] = wallClocks.isNull(row) ? 0 : toInstant(values[row]);
        }
        return new LongVector(wallClocks.size(), results, wallClocks.nulls());
    }

    private void moveTo(long instant) {
        Instant second = Instant.ofEpochSecond(Math.floorDiv(instant, MICROS_PER_SECOND));
        ZoneOffsetTransition previous = rules.previousTransition(second.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(second);
        start = previous == null ? Long.MIN_VALUE : previous.toEpochSecond() * MICROS_PER_SECOND;
        end = next == null ? Long.MAX_VALUE : next.toEpochSecond() * MICROS_PER_SECOND;
        offset = rules.getOffset(second).getTotalSeconds() * MICROS_PER_SECOND;
    }
}
