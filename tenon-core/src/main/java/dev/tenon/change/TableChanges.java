package dev.tenon.change;

import dev.tenon.backend.PlanRunner;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.TableChangeVisitor;
import dev.tenon.sql.tree.Statement;
import dev.tenon.storage.DataFile;
import dev.tenon.storage.MemoryTable;
import dev.tenon.storage.Part;
import dev.tenon.storage.PendingWrite;
import dev.tenon.storage.StoredTable;
import dev.tenon.storage.TableVersion;
import dev.tenon.type.Field;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a statement to one table, and returns the new version. Changes are copy-on-write: an UPDATE or DELETE first finds
 * the addresses of its rows, and then rewrites the parts that contain them.
 *
 * <pre>write new parts -> check unique keys -> compact small parts -> update the indexes</pre>
 */
final class TableChanges implements TableChangeVisitor<TableChanges.Outcome> {
    private final WriteContext context;
    private final WritePlans plans;
    private final PlanRunner runner;

    /** {@code rows} is the count that the statement reports. */
    record Outcome(TableVersion table, long rows) {}

    /** A part with rows to change: the number of matches, and the number of distinct rows among them. */
    private record MatchedPart(Part part, long matches, long rows) {}

    TableChanges(WriteContext context) {
        this.context = context;
        this.plans = context.plans();
        this.runner = context.runner().unforced();
    }

    Outcome create(TableDefinition definition, @Nullable LogicalPlan rows) {
        TableVersion empty = context.newTable(definition);
        Set<Integer> partitions = TabletSelection.all(definition.layout()).partitions();
        return rows == null
                ? new Outcome(empty, 0)
                : visitInsert(new BoundStatement.Insert(empty, rows, partitions, Statement.Overwrite.NONE));
    }

    @Override
    public Outcome visitInsert(BoundStatement.Insert insert) {
        return insert((TableVersion) insert.table(), insert);
    }

    @Override
    public Outcome visitUpdate(BoundStatement.Update update) {
        return update((TableVersion) update.table(), update);
    }

    @Override
    public Outcome visitDelete(BoundStatement.Delete delete) {
        return delete((TableVersion) delete.table(), delete);
    }

    @Override
    public Outcome visitTruncate(BoundStatement.Truncate truncate) {
        TableVersion table = (TableVersion) truncate.table();
        List<Part> removed = partsIn(table, truncate.partitions()::contains);
        return new Outcome(
                replace(table, removed, List.of(), rows(removed), key -> false), truncate.counts() ? rows(removed) : 0);
    }

    @Override
    public Outcome visitRedefine(BoundStatement.Redefine redefine) {
        return new Outcome(redefine((TableVersion) redefine.table(), redefine.definition()), 0);
    }

    private Outcome insert(TableVersion table, BoundStatement.Insert insert) {
        List<Part> added = context.write(table, insert.rows(), insert.partitions(), context.runner());
        Set<Integer> overwritten = switch (insert.overwrite()) {
            case NONE -> Set.of();
            case STATIC -> insert.partitions();
            case DYNAMIC ->
                added.stream().map(part -> part.tablet().partition()).collect(Collectors.toSet());
        };
        List<Part> removed = partsIn(table, overwritten::contains);
        return new Outcome(replace(table, removed, added, rows(added) + rows(removed), key -> true), rows(added));
    }

    private Outcome update(TableVersion table, BoundStatement.Update update) {
        TableSource changes = materialize(update.changes());
        List<MatchedPart> matchedParts = matchedParts(table, changes);
        if (matchedParts.stream().anyMatch(part -> part.matches() > part.rows())) {
            throw new TenonException(
                    ErrorCode.TOO_MANY_ROWS,
                    "UPDATE matches a row of table \"%s\" more than once, so its new value is not clear; group or filter the other tables to one row each"
                            .formatted(table.name()));
        }
        List<Part> removed = matchedParts.stream().map(MatchedPart::part).toList();
        List<Part> added = removed.isEmpty()
                ? List.of()
                : context.rewrite(table, plans.updated(table.with(removed), changes, update.fields()));
        long rows = changes.rowCount();
        return new Outcome(
                replace(table, removed, added, rows, key -> !Collections.disjoint(key.fields(), update.fields())),
                rows);
    }

    private Outcome delete(TableVersion table, BoundStatement.Delete delete) {
        TableSource addresses = materialize(delete.addresses());
        List<MatchedPart> matchedParts = matchedParts(table, addresses);
        List<Part> partlyDeleted = matchedParts.stream()
                .filter(part -> part.rows() < part.part().rowCount())
                .map(MatchedPart::part)
                .toList();
        List<Part> added = partlyDeleted.isEmpty()
                ? List.of()
                : context.rewrite(table, plans.remaining(table.with(partlyDeleted), addresses));
        long rows = matchedParts.stream().mapToLong(MatchedPart::rows).sum();
        return new Outcome(
                replace(table, matchedParts.stream().map(MatchedPart::part).toList(), added, rows, key -> false), rows);
    }

    /** A new column is written into every file, so that other tools find the same columns in all of them. */
    private TableVersion redefine(TableVersion table, TableDefinition definition) {
        TableVersion next;
        if (definition.columns().stream()
                .skip(table.fields().size())
                .anyMatch(column -> column.defaultValue() instanceof Sequence.NextValue)) {
            throw TenonException.unsupported("ADD COLUMN with DEFAULT nextval");
        }
        if (definition.columns().size() > table.fields().size()
                || (table instanceof MemoryTable && context.needsFiles(definition))) {
            LogicalPlan old = plans.scan(table.source());
            List<Expression> values = new ArrayList<>(old.columns());
            definition.columns().stream()
                    .skip(values.size())
                    .forEach(column -> values.add(new Literal(column.field().type(), column.defaultValue())));
            TableVersion empty = context.newTable(definition);
            next = empty.with(context.rewrite(empty, plans.select(old, values)));
        } else {
            Set<Integer> kept = TabletSelection.all(definition.layout()).partitions();
            List<Part> removed = partsIn(table, partition -> !kept.contains(partition));
            next = replace(table, removed, List.of(), rows(removed), key -> false)
                    .with(definition);
        }
        for (Index index : definition.indexes()) {
            if (index.isUnique() && !table.definition().indexes().contains(index)) {
                checkNoDuplicate(plans.repeatedKey(next, index.fields()), definition, index);
            }
        }
        return indexed(next);
    }

    /** Swaps the parts, then compacts and indexes. {@code atRisk} selects the unique keys that the new parts may violate. */
    private TableVersion replace(
            TableVersion table, List<Part> removed, List<Part> added, long changedRows, Predicate<Index> atRisk) {
        if (removed.isEmpty() && added.isEmpty()) {
            return table;
        }
        for (Index index : table.definition().indexes()) {
            if (index.isUnique() && atRisk.test(index)) {
                checkKey(table.with(added), removed.isEmpty() ? table : table.replacing(removed, List.of()), index);
            }
        }
        TableVersion next = table.replacing(removed, added);
        List<Part> small = CompactionPolicy.toMerge(
                next.parts(), added.stream().map(Part::tablet).collect(Collectors.toSet()));
        if (!small.isEmpty()) {
            next = next.replacing(
                    small, context.rewrite(next, plans.scan(next.with(small).source())));
        }
        return indexed(next).with(table.statistics().afterChanging(changedRows));
    }

    /** Whether all new values of a field are certainly greater than the old ones, as with increasing ids. */
    private static boolean follows(TableVersion added, TableVersion old, int field) {
        Object first = added.source().range(field).min();
        Object last = old.source().range(field).max();
        return first != null
                && last != null
                && Values.compare(old.fields().get(field).type(), first, last) > 0;
    }

    private void checkKey(TableVersion added, TableVersion old, Index key) {
        if (rows(added.parts()) > 1) {
            checkNoDuplicate(plans.repeatedKey(added, key.fields()), old.definition(), key);
        }
        if (!added.parts().isEmpty()
                && !old.parts().isEmpty()
                && !follows(added, old, key.fields().get(0))) {
            checkNoDuplicate(plans.sharedKey(added, old, key.fields()), old.definition(), key);
        }
    }

    private void checkNoDuplicate(LogicalPlan repeatedKeys, TableDefinition table, Index key) {
        runner.fetchAll(repeatedKeys).stream().findFirst().ifPresent(row -> {
            throw new TenonException(
                    ErrorCode.DUPLICATE_KEY,
                    "Two rows of table \"%s\" would have %s, which %s forbids"
                            .formatted(
                                    table.name(),
                                    SqlText.key(table.fields(key.fields()), row, 0, context.timeZone()),
                                    key.isClustered() ? "its PRIMARY KEY" : "the unique index \"" + key.name() + "\""));
        });
    }

    private TableVersion indexed(TableVersion table) {
        TableVersion next = table;
        for (Index index : table.definition().indexes()) {
            if (!index.isClustered() && next instanceof StoredTable stored) {
                List<DataFile> files = stored.filesToIndex(index);
                if (!files.isEmpty()) {
                    PendingWrite<StoredTable> load = stored.writeIndex(index, files, context.memory());
                    runner.write(plans.indexEntries(stored.with(files), index), load.writer());
                    next = context.track(load.result().get());
                }
            }
        }
        return next;
    }

    /** Runs the user's plan once, into a temporary table that can spill. */
    private TableSource materialize(LogicalPlan plan) {
        List<Field> fields = plan.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        TableVersion empty = context.newTable(
                TableDefinition.plain(new QualifiedName(Catalog.DEFAULT_SCHEMA, "changed rows"), fields, true));
        return empty.with(context.write(empty, plan, Set.of(), context.runner()))
                .source();
    }

    /** The parts that contain the addresses, in the table's order. */
    private List<MatchedPart> matchedParts(TableVersion table, TableSource addresses) {
        Map<Integer, long[]> counts = new HashMap<>();
        for (Batch batch : runner.fetchAll(plans.addressesByPart(addresses))) {
            List<long[]> columns = batch.columns().stream()
                    .map(column -> ((LongVector) column).values())
                    .toList();
            for (int row = 0; row < batch.size(); row++) {
                counts.put((int) columns.get(0)[row], new long[] {columns.get(1)[row], columns.get(2)[row]});
            }
        }
        return table.parts().stream()
                .flatMap(part -> Stream.ofNullable(counts.get(part.number()))
                        .map(count -> new MatchedPart(part, count[0], count[1])))
                .toList();
    }

    private static List<Part> partsIn(TableVersion table, IntPredicate partitions) {
        return table.parts().stream()
                .filter(part -> partitions.test(part.tablet().partition()))
                .map(Part.class::cast)
                .toList();
    }

    private static long rows(List<? extends Part> parts) {
        return parts.stream().mapToLong(Part::rowCount).sum();
    }
}
