package dev.tenon.execute.window;

import dev.tenon.plan.WindowCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The value functions LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE. It computes the source position for each row,
 * and then reads those positions in ascending order.
 */
final class ValueWindowFunction extends SteppedFunction {
    private final WindowCall.Value call;
    private final FrameFinder frames;
    private final SortedRows.Reader values;
    private final SortedRows.Reader options;
    private final @Nullable RankSelectBitmap present;

    /** Under IGNORE NULLS, {@code present} flags the rows that count. */
    ValueWindowFunction(
            WindowCall.Value call, FrameFinder frames, SortedRows sorted, @Nullable RankSelectBitmap present) {
        super(sorted);
        this.call = call;
        this.frames = frames;
        this.present = present;
        this.values = sorted.newReader(call.arguments().subList(0, 1));
        this.options =
                sorted.newReader(call.arguments().subList(1, call.arguments().size()));
    }

    @Override
    Vector compute(int first, int count) {
        FrameRanges ranges = frames.find(first, count);
        Batch given = call.arguments().size() > 1 ? options.read(first, count) : null;
        LongVector numbers = given == null ? null : (LongVector) given.column(0);
        // The source position in the high half, and the row that needs it in the low half.
        long[] wanted = new long[count];
        int found = 0;
        for (int row = 0; row < count; row++) {
            int position = numbers != null && numbers.isNull(row)
                    ? Rows.NONE
                    : target(ranges, row, first + row, numbers == null ? 1 : numbers.values()[row]);
            if (position != Rows.NONE) {
                wanted[found++] = (long) position << Integer.SIZE | row;
            }
        }
        Arrays.sort(wanted, 0, found);

        // The result is gathered from the values that were found, one NULL, and the defaults.
        VectorBuilder candidates = VectorBuilder.of(call.column().type(), count + 1);
        int[] fetched = fetch(wanted, found, candidates);
        int[] choices = new int[count];
        Arrays.fill(choices, candidates.size());
        candidates.add(null);
        if (given != null && !call.function().usesFrame()) {
            candidates.append(given.column(1));
            Vector distances = given.column(0);
            Arrays.setAll(choices, row -> choices[row] + (distances.isNull(row) ? 0 : 1 + row));
        }
        for (int i = 0; i < found; i++) {
            choices[(int) wanted[i]] = fetched[i];
        }
        return candidates.build().gather(choices, count, Scratch.HEAP);
    }

    private int target(FrameRanges ranges, int row, int position, long given) {
        long number = Math.max(-Integer.MAX_VALUE, Math.min(given, Integer.MAX_VALUE));
        return switch (call.function()) {
            case LAG -> neighbour(position, -number, ranges.starts()[row], ranges.ends()[row]);
            case LEAD -> neighbour(position, number, ranges.starts()[row], ranges.ends()[row]);
            case FIRST_VALUE, NTH_VALUE -> nth(ranges, row, number);
            case LAST_VALUE -> nth(ranges, row, length(ranges, row));
        };
    }

    private int neighbour(int position, long distance, int start, int end) {
        if (distance == 0) {
            return position;
        }
        long number = (distance < 0 ? countBefore(position) : countBefore(position + 1) - 1) + distance;
        return number >= countBefore(start) && number < countBefore(end) ? positionOf((int) number) : Rows.NONE;
    }

    private int nth(FrameRanges ranges, int row, long number) {
        long skipped = number - 1;
        for (int span = row * ranges.perRow(); span < (row + 1) * ranges.perRow() && skipped >= 0; span++) {
            if (skipped < lengthOf(ranges, span)) {
                return positionOf(countBefore(ranges.starts()[span]) + (int) skipped);
            }
            skipped -= lengthOf(ranges, span);
        }
        return Rows.NONE;
    }

    private int length(FrameRanges ranges, int row) {
        int length = 0;
        for (int span = row * ranges.perRow(); span < (row + 1) * ranges.perRow(); span++) {
            length += lengthOf(ranges, span);
        }
        return length;
    }

    private int lengthOf(FrameRanges ranges, int span) {
        return countBefore(ranges.ends()[span]) - countBefore(ranges.starts()[span]);
    }

    private int countBefore(int position) {
        return present == null ? position : present.countBefore(position);
    }

    private int positionOf(int number) {
        return present == null ? number : present.positionOf(number);
    }

    /**
     * Appends the value at each distinct position, reading those within a step of each other together. Returns where
     * the value of each entry of {@code wanted} is.
     */
    private int[] fetch(long[] wanted, int count, VectorBuilder fetched) {
        int[] places = new int[count];
        int[] distances = new int[count];
        int next = 0;
        while (next < count) {
            int first = (int) (wanted[next] >> Integer.SIZE);
            int taken = 0;
            for (; next < count && (wanted[next] >> Integer.SIZE) - first < step; next++) {
                int distance = (int) (wanted[next] >> Integer.SIZE) - first;
                if (taken == 0 || distance != distances[taken - 1]) {
                    distances[taken++] = distance;
                }
                places[next] = fetched.size() + taken - 1;
            }
            fetched.append(values.read(first, distances, taken).column(0));
        }
        return places;
    }
}
