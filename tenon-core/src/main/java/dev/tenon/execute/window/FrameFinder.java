package dev.tenon.execute.window;

import dev.tenon.function.FrameClause;
import dev.tenon.plan.WindowFrame;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a window frame to ranges of positions in the sorted rows. One thread uses it. */
final class FrameFinder {
    private final WindowFrame frame;
    private final Run partition;
    private final Run peers;
    private final @Nullable RankSelectBitmap peerStarts;
    private final @Nullable RangeSearch startSearch;
    private final @Nullable RangeSearch endSearch;

    /** Only a GROUPS frame needs {@code peerStarts}. */
    FrameFinder(WindowFrame frame, SortedRows sorted, @Nullable RankSelectBitmap peerStarts) {
        this.frame = frame;
        this.partition = new Run(sorted.boundaries().partitions());
        this.peers = new Run(sorted.boundaries().peers());
        this.peerStarts = peerStarts;
        boolean byValue = frame.unit() == FrameClause.Unit.RANGE;
        this.startSearch =
                byValue && frame.start().edge().hasOffset() ? new RangeSearch(sorted, frame.start(), false) : null;
        this.endSearch = byValue && frame.end().edge().hasOffset() ? new RangeSearch(sorted, frame.end(), true) : null;
    }

    FrameRanges find(int first, int count) {
        Stream.of(startSearch, endSearch).filter(Objects::nonNull).forEach(search -> search.begin(first, count));
        FrameRanges ranges = new FrameRanges(
                count,
                switch (frame.exclusion()) {
                    case NO_OTHERS -> 1;
                    case CURRENT_ROW, GROUP -> 2;
                    case TIES -> 3;
                });
        for (int row = 0; row < count; row++) {
            int position = first + row;
            partition.moveTo(position);
            peers.moveTo(position);
            int start = startSearch == null
                    ? locate(frame.start(), position, 0)
                    : startSearch.find(row, partition.start, partition.end);
            int end = endSearch == null
                    ? locate(frame.end(), position, 1)
                    : endSearch.find(row, partition.start, partition.end);
            cut(ranges, row, position, start, end);
        }
        return ranges;
    }

    private void cut(FrameRanges ranges, int row, int position, int start, int end) {
        if (frame.exclusion() == FrameClause.Exclusion.NO_OTHERS) {
            ranges.set(row, 0, start, end);
            return;
        }
        boolean onlyRow = frame.exclusion() == FrameClause.Exclusion.CURRENT_ROW;
        ranges.set(row, 0, start, Math.min(end, onlyRow ? position : peers.start));
        if (frame.exclusion() == FrameClause.Exclusion.TIES) {
            ranges.set(row, 1, Math.max(start, position), Math.min(end, position + 1));
        }
        ranges.set(row, ranges.perRow() - 1, Math.max(start, onlyRow ? position + 1 : peers.end), end);
    }

    /** {@code past} is 1 for the end of a frame, which is past the row or group that the bound names, and otherwise 0. */
    private int locate(WindowFrame.Bound bound, int position, int past) {
        return switch (bound.edge()) {
            case UNBOUNDED_PRECEDING -> partition.start;
            case UNBOUNDED_FOLLOWING -> partition.end;
            case CURRENT_ROW ->
                frame.unit() == FrameClause.Unit.ROWS ? position + past : past == 0 ? peers.start : peers.end;
            case PRECEDING -> shifted(position, past - distance(bound));
            case FOLLOWING -> shifted(position, past + distance(bound));
        };
    }

    private int shifted(int position, long distance) {
        if (frame.unit() == FrameClause.Unit.ROWS) {
            return clamp(position + distance, partition.start, partition.end);
        }
        RankSelectBitmap groups = Objects.requireNonNull(peerStarts);
        return groups.positionOf(clamp(
                groups.countBefore(peers.start) + distance,
                groups.countBefore(partition.start),
                groups.countBefore(partition.end)));
    }

    private static long distance(WindowFrame.Bound bound) {
        return Math.min(
                Integer.MAX_VALUE, (Long) Objects.requireNonNull(bound.offset().value()));
    }

    private static int clamp(long value, int least, int greatest) {
        return (int) Math.max(least, Math.min(value, greatest));
    }

    /** The partition or peer group that contains the current position. */
    private static final class Run {
        private final BitSet starts;
        private int start;
        private int end;

        Run(BitSet starts) {
            this.starts = starts;
        }

        void moveTo(int position) {
            if (position < start || position >= end) {
                start = starts.previousSetBit(position);
                end = starts.nextSetBit(position + 1);
            }
        }
    }
}
