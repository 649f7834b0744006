package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;
import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.FilterPruner;
import dev.tenon.function.Environment;
import dev.tenon.plan.Lists;
import dev.tenon.type.ValueRange;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What the row counts and ranges of a table's splits tell of the filters that prune it. These are known without reading
 * a row, from the manifest or the footers.
 *
 * @param filters those that rule out a tablet or a split
 * @param least the rows of the splits in which all rows pass them
 * @param most the rows of the splits that are left to read
 */
record PrunedRows(List<Expression> filters, double least, double most) {
    /** {@code left} is what pruning by tablets has left of the table. Empty if nothing is pruned. */
    static Optional<PrunedRows> of(
            TableSource table,
            TableSource left,
            Map<Column, Integer> fields,
            List<Expression> filters,
            Environment environment) {
        boolean lostTablets = left.rowCount() < table.rowCount();
        // A lookup in an index visits no splits, and would spend most of its time here.
        if (!lostTablets
                && table instanceof IndexedSource indexed
                && !indexed.indexes().isEmpty()) {
            return Optional.empty();
        }
        List<? extends Split> splits = left.splits();
        Function<Split, Function<Column, ValueRange>> ranges =
                split -> column -> split.range(requireNonNull(fields.get(column)));
        List<Expression> pruning = Lists.filter(filters, filter -> {
            FilterPruner pruner = new FilterPruner(List.of(filter), environment);
            return (lostTablets && readsTabletKey(filter, table, fields))
                    || (splits.size() > 1 && !splits.stream().map(ranges).allMatch(pruner::mayMatch));
        });
        if (pruning.isEmpty()) {
            return Optional.empty();
        }
        FilterPruner pruner = new FilterPruner(pruning, environment);
        Set<Column> read = columnsOf(pruning);
        double least = 0;
        double most = 0;
        for (Split split : splits) {
            Function<Column, ValueRange> ofSplit = ranges.apply(split);
            if (pruner.mayMatch(ofSplit)) {
                boolean hasSomeNulls =
                        read.stream().map(ofSplit).anyMatch(range -> range.mayHaveNulls() && range.mayHaveValues());
                most += (double) split.rowCount();
                least += !hasSomeNulls && pruner.allMatch(ofSplit) ? (double) split.rowCount() : 0;
            }
        }
        return Optional.of(new PrunedRows(pruning, least, most));
    }

    private static boolean readsTabletKey(Expression filter, TableSource table, Map<Column, Integer> fields) {
        Layout layout = ((PartitionedSource) table).layout();
        return !Collections.disjoint(
                Lists.map(columnsOf(filter), column -> requireNonNull(fields.get(column))),
                Lists.concat(layout.partitioning().fields(), layout.bucketing().fields()));
    }
}
