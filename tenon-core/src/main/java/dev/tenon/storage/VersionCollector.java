package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Garbage collection of table versions. A version is live while the committed catalog or an open snapshot has it, and a file or
 * segment is freed when no live version has it. Guarded by its {@link Store}.
 */
final class VersionCollector {
    private final Set<Snapshot> snapshots = new HashSet<>();

    /** The candidates for collection: versions that were replaced, or were never committed. */
    private final Set<TableVersion> retired = new HashSet<>();

    void add(Snapshot snapshot) {
        snapshots.add(snapshot);
    }

    void remove(Snapshot snapshot) {
        snapshots.remove(snapshot);
    }

    void retire(Stream<? extends Table> versions) {
        versions.forEach(version -> retired.add((TableVersion) version));
    }

    /** The versions that open snapshots can still read. */
    Set<Table> pinned() {
        return snapshots.stream().flatMap(Snapshot::tables).collect(Collectors.toSet());
    }

    void collect(Catalog committed) {
        if (retired.isEmpty()) {
            return;
        }
        Set<Table> live = new HashSet<>(pinned());
        committed.tables().forEach(live::add);
        List<TableVersion> dead =
                retired.stream().filter(version -> !live.contains(version)).toList();
        dead.forEach(retired::remove);
        committed.tables().forEach(retired::remove);

        // Only versions of the same table share resources.
        Set<String> names = dead.stream().map(version -> version.name().name()).collect(Collectors.toSet());
        Set<StorageResource> unused =
                dead.stream().flatMap(TableVersion::resources).collect(Collectors.toCollection(LinkedHashSet::new));
        live.stream()
                .filter(table -> names.contains(table.name().name()))
                .flatMap(table -> ((TableVersion) table).resources())
                .forEach(unused::remove);
        unused.forEach(StorageResource::free);
    }
}
