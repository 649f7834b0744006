package dev.tenon.execute.scan;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Selector;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One filter of one thread's scan, with its recently observed selectivity, by which {@link ScanFilters} orders the
 * filters.
 */
abstract sealed class ScanFilter {
    private final int[] columns;
    private final boolean testsEntries;
    private @Nullable Vector dictionary;

    /** 1 for each entry of {@link #dictionary} that passes, and 0 for the others. */
    private byte[] verdicts = {};

    private double recentRows;
    private double recentRejections;
    private long rejections;

    /** @param isPure whether it cannot fail, and gives a value the same verdict each time */
    private ScanFilter(int[] columns, boolean isPure) {
        this.columns = columns;
        this.testsEntries = isPure && columns.length == 1;
    }

    abstract int select(Batch input, int[] selected, Scratch scratch);

    /** The cost of testing a row, relative to 1 for comparing a number. */
    abstract double costPerRow();

    /** Frees its memory, and adds its counters to the scan's profile. */
    abstract void close(OperatorProfile profile);

    void apply(ScanWindow window) {
        int size = window.size();
        int[] selected = window.scratch().ints(size);
        prefilter(window);
        int count = window.size() == 0 ? 0 : select(window, selected);
        window.keep(selected, count);
        recentRows += size;
        recentRejections += size - count;
        rejections += size - count;
    }

    /** Drops the rows that are known to fail without reading all of the filter's columns. */
    void prefilter(ScanWindow window) {}

    /** The expected cost for each row that the filter rejects. Cheaper filters run first. */
    final double costPerRejection() {
        return costPerRow() / rejectedShare();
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

    private int select(ScanWindow window, int[] selected) {
        DictionaryIds coded = testsEntries ? window.readIds(columns[0]) : null;
        if (coded == null) {
            return select(window.columns(columns), selected, window.scratch());
        } else if (!coded.dictionary().equals(dictionary)) {
            testEntries(coded.dictionary(), window.scratch());
        }
        return Rows.keep(verdicts, coded.ids(), window.size(), selected);
    }

    private void testEntries(Vector entries, Scratch scratch) {
        int[] passing = scratch.ints(entries.size());
        verdicts = Rows.verdicts(
                passing, select(Batch.of(entries.size(), List.of(entries)), passing, scratch), entries.size());
        dictionary = entries;
    }

    /** A predicate that was pushed into the scan. */
    static final class Condition extends ScanFilter {
        /**
         * The cost of a string column, relative to 1 for a number. It is less with a dictionary, and more for long
         * text.
         */
        private static final int TEXT_COST = 3;

        private final double costPerRow;
        private final Selector selector;
        private final BoundedEvaluator evaluator;

        Condition(Expression condition, List<Column> read, List<Column> layout, OperatorContext context) {
            super(
                    Layouts.positions(read, layout),
                    Expressions.isDeterministic(condition) && !Expressions.canFail(condition));
            costPerRow = cost(read);
            selector = new Selector(condition, read, context.environment());
            evaluator = new BoundedEvaluator(read.size(), context);
        }

        @Override
        int select(Batch input, int[] selected, Scratch scratch) {
            return evaluator.select(selector, input, selected);
        }

        @Override
        double costPerRow() {
            return costPerRow;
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
     * A runtime filter. Its producer checks every row again, so the filter is skipped, with exponential backoff, while it
     * rejects too few rows to pay.
     */
    static final class KeyTest extends ScanFilter {
        /** The approximate cost of a row that reaches the join or sort, in the same units. */
        private static final double JOIN_COST = 8;

        /** The cost of a row that is shuffled before the join. */
        private static final double EXCHANGE_COST = 64;

        /** Fewer rows say little about a filter and cost little to test, and rejecting the last few of a page saves reading it. */
        private static final int MIN_REVIEWED_ROWS = 512;

        private static final int FIRST_BACKOFF_WINDOWS = 32;
        private static final int MAX_BACKOFF_WINDOWS = 512;

        private final RuntimeFilter target;
        private final FilterValues values;
        private final @Nullable ComputedKeys computed;

        /** The position of the first key among the scan's columns; -1 if it is computed. */
        private final int firstKey;

        private long tested;
        private long testedAtReview;
        private long skippedRows;
        private int windowsToSkip;
        private int nextBackoff = FIRST_BACKOFF_WINDOWS;

        KeyTest(RuntimeFilter target, FilterValues values, List<Column> layout, OperatorContext context) {
            super(Layouts.positions(target.columns(), layout), values instanceof BuildKeys && !target.isComputed());
            this.target = target;
            this.values = values;
            this.computed = target.isComputed() ? new ComputedKeys(target, values, context) : null;
            this.firstKey = target.keys().get(0) instanceof Column column ? Layouts.position(column, layout) : -1;
        }

        @Override
        int select(Batch input, int[] selected, Scratch scratch) {
            return computed == null ? values.select(input, selected, scratch) : computed.select(input, selected);
        }

        @Override
        double costPerRow() {
            return values.costPerRow() + keyCost();
        }

        @Override
        void apply(ScanWindow window) {
            if (windowsToSkip > 0) {
                windowsToSkip--;
                skippedRows += window.size();
            } else if (values.testsRows()) {
                tested += window.size();
                super.apply(window);
            }
        }

        /** The keys of a rejected row would have been computed anyway; those of a row that passes are computed twice. */
        @Override
        void review() {
            if (windowsToSkip > 0 || tested - testedAtReview < MIN_REVIEWED_ROWS) {
                return;
            }
            testedAtReview = tested;
            double saved = (values.precedesExchange() ? EXCHANGE_COST : JOIN_COST) + keyCost();
            if (costPerRejection() > saved) {
                windowsToSkip = nextBackoff;
                nextBackoff = Math.min(2 * nextBackoff, MAX_BACKOFF_WINDOWS);
            }
            super.review();
        }

        /** The zone map of the first key may rule out the window, and a top-N's first key decides most rows. */
        @Override
        void prefilter(ScanWindow window) {
            if (firstKey < 0) {
                return;
            }
            LongRange range = window.range(firstKey);
            if (range != null && !values.mayPassWithin(range)) {
                window.keep(Rows.ascending(0), 0);
            } else if (target.kind() == RuntimeFilter.Kind.TOP_N
                    && target.keys().size() > 1) {
                int[] selected = window.scratch().ints(window.size());
                window.keep(selected, values.select(window.columns(new int[] {firstKey}), selected, window.scratch()));
            }
        }

        @Override
        void close(OperatorProfile profile) {
            if (computed != null) {
                computed.close();
            }
            if (tested > 0 || values.testsRows()) {
                profile.add(target, new FilterProfile("", 0, tested, rejections(), skippedRows));
                profile.add(Counter.RUNTIME_FILTER_REJECTED, rejections());
            }
        }

        private double keyCost() {
            return computed == null ? 0 : computed.costPerRow();
        }
    }
}
