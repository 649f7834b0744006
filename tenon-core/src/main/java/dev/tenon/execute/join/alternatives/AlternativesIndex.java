package dev.tenon.execute.join.alternatives;

import dev.tenon.execute.join.hash.HashIndex;
import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.NestedLoopScan;
import dev.tenon.execute.join.pattern.PatternIndex;
import dev.tenon.execute.join.range.BoxIndex;
import dev.tenon.execute.join.range.RangeIndex;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Bands;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on ORs, or on inequalities within equal keys. Each of its {@link Searches} has an index over the build
 * rows that pass its guards: a hash table, or an index for its pattern or its inequalities if that would leave many pairs to test. A search that no
 * build row passes costs nothing.
 */
public final class AlternativesIndex implements JoinIndex {
    /** A value with its NULL flag. */
    private static final int VALUE_BYTES = Long.BYTES + 1;

    /** A guess, since the length of a computed string is not known beforehand. */
    private static final int STRING_BYTES = 48;

    private final Searches searches;
    private final Batch rows;
    private final List<Part> parts;
    private final OperatorContext builder;

    /**
     * The index of one search.
     *
     * @param buildRows the rows that it holds, unless that is all
     * @param residual what it leaves to be tested
     */
    record Part(List<Guard> probeGuards, JoinIndex index, int @Nullable [] buildRows, Expression residual) {}

    private AlternativesIndex(Searches searches, Batch rows, List<Part> parts, OperatorContext builder) {
        this.searches = searches;
        this.rows = rows;
        this.parts = parts;
        this.builder = builder;
    }

    /**
     * An index on the keys and the join's alternatives. If no key has many rows, the plain hash table is faster, and is all
     * that is built.
     *
     * @param isFinished if given, tells the build rows that need not be found again
     */
    public static JoinIndex of(
            PhysicalJoin join,
            List<JoinKey> keys,
            @Nullable IntPredicate isFinished,
            IndexInput input,
            OperatorContext context) {
        HashIndex common = keys.isEmpty() ? null : HashIndex.of(keys, input);
        if (common != null && !common.hasLongChain()) {
            return common;
        }
        Searches searches = Searches.of(join);
        Batch rows;
        try (OperandEvaluator operands = new OperandEvaluator(searches.build(), context)) {
            rows = operands.extendWhole(input.rows(), input.memory());
        }
        PartBuilder builder = new PartBuilder(
                keys,
                isFinished,
                new IndexInput(
                        searches.probe().layout(),
                        searches.build().layout(),
                        rows,
                        input.memory(),
                        input.scheduler(),
                        input.parallel()));
        if (common != null) {
            builder.tables.put(Table.of(List.of(), keys), common);
        }
        return new AlternativesIndex(searches, rows, builder.build(searches.all()), context);
    }

    /** The most memory that it takes for each build row, beside a hash table on the join's keys. */
    public static long bytesPerRow(PhysicalJoin join) {
        List<List<JoinArm>> alternatives = join.search().alternatives();
        List<JoinArm> arms = alternatives.stream().flatMap(List::stream).toList();
        Operands operands = Operands.ofBuild(alternatives, join.build().columns());
        boolean selects = operands.canFail() || arms.stream().anyMatch(JoinArm::hasBuildGuard);
        boolean hashes = (selects && !join.keys().isEmpty())
                || arms.stream().anyMatch(arm -> !arm.equalities().isEmpty());
        boolean sorts = !join.kind().outputsLeft()
                || arms.stream().anyMatch(arm -> !arm.inequalities().isEmpty());
        long searched = join.keys().size()
                + alternatives.stream()
                        .mapToLong(or -> or.stream()
                                .mapToLong(arm -> arm.comparisons().size())
                                .max()
                                .orElse(0))
                        .sum();
        int boxBounds = Bands.box(arms.stream()
                        .flatMap(arm -> arm.inequalities().stream())
                        .toList())
                .size();
        long sortedBytes = Math.max(RangeIndex.BYTES_PER_ROW, BoxIndex.bytesPerRow(boxBounds));
        long perSearch = (selects ? Integer.BYTES + VALUE_BYTES * searched : 0)
                + (hashes ? HashIndex.MAX_BYTES_PER_ROW : 0)
                + Math.max(hasPattern(join) ? PatternIndex.BYTES_PER_ROW : 0, sorts ? sortedBytes : 0);
        long computed = operands.columns().stream()
                .mapToLong(column -> column.type().storage() == Storage.BYTES ? STRING_BYTES : VALUE_BYTES)
                .sum();
        return Integer.BYTES + computed + JoinArm.combinationsPerBuildRow(alternatives) * perSearch;
    }

    /** What it takes in addition for each byte of the build rows: a copy of a computed pattern, and its trie. */
    public static int bytesPerByte(PhysicalJoin join) {
        return hasPattern(join) ? 1 + PatternIndex.BYTES_PER_BYTE : 0;
    }

    private static boolean hasPattern(PhysicalJoin join) {
        return join.search().alternatives().stream()
                .flatMap(List::stream)
                .anyMatch(arm -> !arm.patterns().isEmpty());
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return newFinder(builder);
    }

    @Override
    public Finder newFinder(OperatorContext context) {
        return new AlternativesProbe(searches, rows, parts, context);
    }

    /** What a hash table holds. Searches that differ only on the probe side, as in {@code y.k IN (x.a, x.b)}, share one. */
    private record Table(List<Guard> guards, List<Column> keys, List<JoinKey.NullRule> nulls) {
        static Table of(List<Guard> guards, List<JoinKey> keys) {
            return new Table(guards, Lists.map(keys, JoinKey::build), Lists.map(keys, JoinKey::nulls));
        }
    }

    /** Builds the parts of one index, from build rows that have their operands. */
    private static final class PartBuilder {
        private final List<JoinKey> commonKeys;
        private final @Nullable IntPredicate isFinished;
        private final IndexInput whole;
        private final Map<Table, HashIndex> tables = new HashMap<>();

        PartBuilder(List<JoinKey> commonKeys, @Nullable IntPredicate isFinished, IndexInput whole) {
            this.commonKeys = commonKeys;
            this.isFinished = isFinished;
            this.whole = whole;
        }

        List<Part> build(List<Search> searches) {
            List<Part> parts = new ArrayList<>();
            whole.memory().grow((long) Integer.BYTES * whole.size());
            int[] selected = new int[whole.size()];
            for (Search search : searches) {
                whole.scheduler().check();
                int count = Guard.select(search.buildGuards(), whole.buildLayout(), whole.rows(), selected);
                if (count > 0) {
                    parts.add(part(search, count == whole.size() ? null : Arrays.copyOf(selected, count)));
                }
            }
            whole.memory().shrink((long) Integer.BYTES * whole.size());
            return parts;
        }

        private Part part(Search search, int @Nullable [] rows) {
            List<JoinKey> keys = Lists.concat(commonKeys, search.keys());
            IndexInput input = rows == null
                    ? whole
                    : subset(rows, keys.size() + search.bounds().size());
            HashIndex table = keys.isEmpty()
                    ? null
                    : tables.computeIfAbsent(
                                    Table.of(rows == null ? List.of() : search.buildGuards(), keys),
                                    unused -> HashIndex.of(keys, input))
                            .probedAt(Layouts.positions(Lists.map(keys, JoinKey::probe), input.probeLayout()));
            boolean sorts = (search.pattern().isPresent() || !search.bounds().isEmpty() || isFinished != null)
                    && (table == null || table.hasLongChain());
            JoinIndex index = table == null ? new NestedLoopScan(input.size()) : table;
            if (sorts) {
                index = withinKeys(search, KeyGroups.of(table, input), isFinishedAmong(rows), input);
            }
            return new Part(search.probeGuards(), index, rows, Expressions.and(search.residual(sorts)));
        }

        private static JoinIndex withinKeys(
                Search search, KeyGroups groups, @Nullable IntPredicate isFinished, IndexInput input) {
            if (search.pattern().isPresent()) {
                return new PatternIndex(search.pattern().get(), groups, isFinished, input);
            }
            return search.isBox()
                    ? new BoxIndex(groups, search.bounds(), isFinished, input)
                    : new RangeIndex(groups, search.bounds(), isFinished, input);
        }

        /** Only the columns that the index reads are gathered. */
        private IndexInput subset(int[] rows, int columns) {
            whole.memory().grow((Integer.BYTES + (long) VALUE_BYTES * columns) * rows.length);
            return whole.withRows(whole.rows().select(rows, rows.length, Scratch.HEAP));
        }

        private @Nullable IntPredicate isFinishedAmong(int @Nullable [] rows) {
            IntPredicate ofWhole = isFinished;
            return ofWhole == null || rows == null ? ofWhole : row -> ofWhole.test(rows[row]);
        }
    }
}
