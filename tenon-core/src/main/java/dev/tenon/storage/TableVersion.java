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

/** A table as a list of parts. A change writes new parts, and makes a version that shares the others. */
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

    /** Those of one tablet are in the order of their rows. */
    public abstract List<? extends Part> parts();

    /** Takes rows with all the table's fields and, if it has tablets, the code of each row's; sorted by that, and then by the sort key. */
    public abstract PendingWrite<List<Part>> loadParts(MemoryAccount memory);

    /** The definition has the same fields, or else the table has no parts. */
    public final TableVersion with(TableDefinition other) {
        return with(other, parts(), statistics);
    }

    public final TableVersion with(TableStatistics other) {
        return with(definition, parts(), other);
    }

    /** Whatever ANALYZE proved of the old parts, it did not of these. */
    public final TableVersion with(List<? extends Part> other) {
        return with(definition, other, statistics.afterChanging(1));
    }

    /** A new part takes the place of the first old one of its tablet, which keeps the rows in order where that can be done. */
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
