package dev.tenon.storage;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One immutable version of a table: its definition, statistics and parts. A change writes new parts and creates a version
 * that shares the unchanged ones. Versions compare by identity.
 */
public abstract sealed class TableVersion implements Table permits MemoryTable, StoredTable {
    private final TableDefinition definition;
    private final TableStatistics statistics;

    TableVersion(TableDefinition definition, TableStatistics statistics) {
        this.definition = definition;
        this.statistics = statistics;
    }

    @Override
    public final TableDefinition definition() {
        return definition;
    }

    public final TableStatistics statistics() {
        return statistics;
    }

    /** The parts of each tablet are in row order. */
    public abstract List<? extends Part> parts();

    /**
     * Starts to write new parts. The writer's input has all the table's fields and, if it has tablets, each row's tablet
     * code, sorted by tablet and then by the sort key.
     */
    public abstract PendingWrite<List<Part>> writeParts(MemoryAccount memory);

    /** The new definition must have the same fields, unless the table has no parts. */
    public final TableVersion with(TableDefinition other) {
        return with(other, parts(), statistics);
    }

    public final TableVersion with(TableStatistics other) {
        return with(definition, parts(), other);
    }

    /** A version with other parts. Its statistics become inexact, since ANALYZE counted the old parts. */
    public final TableVersion with(List<? extends Part> other) {
        return with(definition, other, statistics.afterChanging(1));
    }

    /**
     * A version with some parts replaced. A tablet's new parts take the position of its first removed part, to preserve row
     * order where possible.
     */
    public final TableVersion replacing(List<? extends Part> removed, List<? extends Part> added) {
        Set<Part> gone = new HashSet<>(removed);
        Map<Tablet, List<Part>> unplaced =
                added.stream().collect(Collectors.groupingBy(Part::tablet, LinkedHashMap::new, Collectors.toList()));
        List<Part> parts = new ArrayList<>();
        for (Part part : parts()) {
            parts.addAll(
                    gone.contains(part)
                            ? Objects.requireNonNullElse(unplaced.remove(part.tablet()), List.of())
                            : List.of(part));
        }
        unplaced.values().forEach(parts::addAll);
        return with(parts);
    }

    abstract TableVersion with(
            TableDefinition otherDefinition, List<? extends Part> otherParts, TableStatistics otherStatistics);

    abstract Stream<StorageResource> resources();
}
