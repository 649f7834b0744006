package dev.tenon.change;

import dev.tenon.backend.PlanRunner;
import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.TabletSelection;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.setting.Setting;
import dev.tenon.storage.MemoryTable;
import dev.tenon.storage.Part;
import dev.tenon.storage.PendingWrite;
import dev.tenon.storage.Store;
import dev.tenon.storage.StoredTable;
import dev.tenon.storage.TableVersion;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The services with which one statement writes tables, and the table versions that it has created so far. */
public final class WriteContext {
    private final Store store;
    private final QueryContext context;
    private final MemoryAccount memory;
    private final ColumnFactory columns;
    private final PlanRunner runner;
    private final List<TableVersion> made = new ArrayList<>();
    private boolean allInFiles;

    public WriteContext(
            Store store, QueryContext context, MemoryAccount memory, ColumnFactory columns, PlanRunner runner) {
        this.store = store;
        this.context = context;
        this.memory = memory;
        this.columns = columns;
        this.runner = runner;
    }

    /** All versions created so far. The caller must retire them, even on failure, or their files and memory are never freed. */
    public List<TableVersion> made() {
        return made;
    }

    /** Stores even temporary tables in files. */
    public void keepAllInFiles() {
        allInFiles = true;
    }

    <T extends TableVersion> T track(T version) {
        made.add(version);
        return version;
    }

    /** A table is stored in files if it is durable, or has a layout or an index. */
    boolean needsFiles(TableDefinition table) {
        return allInFiles
                || (store.hasFolder() && !table.temporary())
                || !table.layout().equals(Layout.NONE)
                || !table.indexes().isEmpty();
    }

    TableVersion newTable(TableDefinition table) {
        return track(
                needsFiles(table)
                        ? new StoredTable(
                                table,
                                store.dataFolder(
                                        table.temporary(),
                                        Path.of(context.settings().get(Setting.TEMP_DIRECTORY))))
                        : new MemoryTable(table, store.memory(), context.temporaryFiles()));
    }

    /** Writes rows with all the table's fields as new parts. A row outside the given partitions is an error. */
    List<Part> write(TableVersion table, LogicalPlan rows, Set<Integer> partitions, PlanRunner by) {
        PendingWrite<List<Part>> load = table.writeParts(memory);
        if (!(table instanceof MemoryTable) || !DirectCopy.tryCopy(rows, load.writer(), memory)) {
            by.write(plans().inStorageOrder(table.definition(), rows, partitions), load.writer());
        }
        List<Part> parts = load.result().get();
        track(table.with(parts));
        return parts;
    }

    /** As {@link #write}, for an internal plan, which ignores the settings that force join algorithms. */
    List<Part> rewrite(TableVersion table, LogicalPlan rows) {
        return write(
                table, rows, TabletSelection.all(table.definition().layout()).partitions(), runner.unforced());
    }

    WritePlans plans() {
        return new WritePlans(columns);
    }

    ColumnFactory columns() {
        return columns;
    }

    PlanRunner runner() {
        return runner;
    }

    MemoryAccount memory() {
        return memory;
    }

    ZoneId timeZone() {
        return context.environment().timeZone();
    }
}
