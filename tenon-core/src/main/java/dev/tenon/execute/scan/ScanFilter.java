package dev.tenon.execute.scan;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Selector;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BloomKeyFilter;
import dev.tenon.vector.InListKeyFilter;
import dev.tenon.vector.KeyFilter;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * One filter of one thread's scan, with its recently observed selectivity, by which {@link ScanFilters} orders the
 * filters.
 */
abstract sealed class ScanFilter {
    private final int[] columns;
    private final double costPerRow;
    private double recentRows;
    private double recentRejections;
    private long rejections;

    private ScanFilter(int[] columns, double costPerRow) {
        this.columns = columns;
        this.costPerRow = costPerRow;
    }

    abstract int select(Batch input, int[] selected, Scratch scratch);

    /** Frees its memory, and adds its counters to the scan's profile. */
    abstract void close(OperatorProfile profile);

    void apply(ScanWindow window) {
        int size = window.size();
        int[] selected = window.scratch().ints(size);
        int count = rulesOut(window) ? 0 : select(window.columns(columns), selected, window.scratch());
        window.keep(selected, count);
        recentRows += size;
        recentRejections += size - count;
        rejections += size - count;
    }

    /** Whether the window's zone map proves that no row passes, so that the column need not be read. */
    boolean rulesOut(ScanWindow window) {
        return false;
    }

    /** The expected cost for each row that the filter rejects. Cheaper filters run first. */
    final double costPerRejection() {
        return costPerRow / rejectedShare();
    }

    final double rejectedShare() {
        return (recentRejections + 1) / (recentRows + 2);
    }

    final long rejections() {
        return rejections;
    }

    /** Decays the counters, so that the order adapts to data that changes along the table. */
    void review() {
        recentRows /= 2;
        recentRejections /= 2;
    }

    /** A predicate that was pushed into the scan. */
    static final class Condition extends ScanFilter {
        /**
         * The cost of a string column, relative to 1 for a number. It is less with a dictionary, and more for long
         * text.
         */
        private static final int TEXT_COST = 3;

        private final Selector selector;
        private final BoundedEvaluator evaluator;

        Condition(Expression condition, List<Column> read, List<Column> layout, OperatorContext context) {
            super(Layouts.positions(read, layout), cost(read));
            selector = new Selector(condition, read, context.environment());
            evaluator = new BoundedEvaluator(read.size(), context);
        }

        @Override
        int select(Batch input, int[] selected, Scratch scratch) {
            return evaluator.select(selector, input, selected);
        }

        @Override
        void close(OperatorProfile profile) {
            evaluator.close();
        }

        private static int cost(List<Column> read) {
            return read.stream()
                    .mapToInt(column -> column.type().storage() == Storage.BYTES ? TEXT_COST : 1)
                    .sum();
        }
    }

    /**
     * A join's runtime filter. The join checks every row again, so the filter is skipped, with exponential backoff,
     * while it rejects too few rows to pay.
     */
    static final class JoinKeys extends ScanFilter {
        private static final double BITMAP_COST = 1.5;
        private static final double BLOOM_COST = 4;
        /** The approximate cost of a row that reaches the join, in the same units. */
        private static final double JOIN_COST = 8;
        /** The cost of a row that is shuffled before the join. */
        private static final double EXCHANGE_COST = 64;

        private static final int FIRST_BACKOFF_WINDOWS = 32;
        private static final int MAX_BACKOFF_WINDOWS = 512;

        private final Type type;
        private final RuntimeFilter target;
        private final BuildKeys keys;
        private final int position;
        private final KeyFilter filter;
        private long tested;
        private long skippedRows;
        private int windowsToSkip;
        private int nextBackoff = FIRST_BACKOFF_WINDOWS;

        JoinKeys(RuntimeFilter target, BuildKeys keys, KeyFilter filter, List<Column> layout) {
            super(
                    Layouts.positions(List.of(target.column()), layout),
                    filter instanceof BloomKeyFilter || filter instanceof InListKeyFilter ? BLOOM_COST : BITMAP_COST);
            this.type = target.column().type();
            this.target = target;
            this.keys = keys;
            this.position = Layouts.position(target.column(), layout);
            this.filter = filter;
        }

        @Override
        int select(Batch input, int[] selected, Scratch scratch) {
            Vector values = Keys.canonical(type, input.column(0), scratch);
            boolean none = filter instanceof BloomKeyFilter
                    && values instanceof LongVector longs
                    && longs.isAscending()
                    && !keys.mayOccurWithin(longs.gather(new int[] {0, longs.size() - 1}, 2, scratch));
            return none ? 0 : filter.select(values, selected, scratch);
        }

        @Override
        void apply(ScanWindow window) {
            if (windowsToSkip > 0) {
                windowsToSkip--;
                skippedRows += window.size();
            } else {
                tested += window.size();
                super.apply(window);
            }
        }

        @Override
        void review() {
            if (windowsToSkip > 0) {
                return;
            }
            if (costPerRejection() > (keys.precedesExchange() ? EXCHANGE_COST : JOIN_COST)) {
                windowsToSkip = nextBackoff;
                nextBackoff = Math.min(2 * nextBackoff, MAX_BACKOFF_WINDOWS);
            }
            super.review();
        }

        @Override
        boolean rulesOut(ScanWindow window) {
            LongRange range = window.range(position);
            return range != null
                    && !keys.mayOccurWithin(new LongVector(2, new long[] {range.min(), range.max()}, null));
        }

        @Override
        void close(OperatorProfile profile) {
            profile.add(target, new FilterProfile("", 0, tested, rejections(), skippedRows));
            profile.add(Counter.RUNTIME_FILTER_REJECTED, rejections());
        }
    }
}
