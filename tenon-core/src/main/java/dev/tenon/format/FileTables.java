package dev.tenon.format;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.function.Environment;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens files as tables, for one database. Thread-safe.
 *
 * <p>Every call lists the files again. A table is cached by its listing and options, so its metadata, its sample and what
 * ANALYZE counted are reused until a file changes or the {@link MemoryCache} evicts them. Data is never cached.
 */
public final class FileTables {
    public static final String PARTITION_TYPES = "hive_types";
    static final String FILE_NAME = "filename";
    private static final String PARTITIONING = "hive_partitioning";

    /** Files are always matched by name, so this option is accepted only when it asks for that. */
    private static final String UNION_BY_NAME = "union_by_name";

    private final FileStore store;
    private final MemoryCache cache;
    private final MemoryBudget budget;

    /** The pipes that the statement has read, since it may name one twice. */
    private final Map<String, FileRef> pipes;

    public FileTables(FileStore store, MemoryCache cache) {
        this(store, cache, cache.budget(), new ConcurrentHashMap<>());
    }

    private FileTables(FileStore store, MemoryCache cache, MemoryBudget budget, Map<String, FileRef> pipes) {
        this.pipes = pipes;
        this.store = store;
        this.cache = cache;
        this.budget = budget;
    }

    /** The same tables, opened with a statement's memory, so that opening waits for memory as its operators do. */
    public FileTables reservingFrom(MemoryBudget statement, Map<String, FileRef> itsPipes) {
        return new FileTables(store, cache, statement, itsPipes);
    }

    public static List<String> functionNames() {
        return FileFormats.tableFunctions();
    }

    /** The table function that reads a format of this name or, if none is given, the path. A name that tells nothing means CSV. */
    public String functionFor(String path, @Nullable String format) {
        if (format != null) {
            return FileFormats.forCopy(format.toLowerCase(Locale.ROOT))
                    .tableFunctions()
                    .get(0);
        }
        try (MemoryAccount memory = budget.openAccount()) {
            return FileFormats.tryDetect(list(List.of(path), memory).get(0))
                    .orElse(FileFormats.forCopy("csv"))
                    .tableFunctions()
                    .get(0);
        }
    }

    /** Opens a file, a folder or a glob, and detects its format. */
    public TableSource open(String path, Environment environment) {
        try (MemoryAccount memory = budget.openAccount()) {
            List<FileRef> files = list(List.of(path), memory);
            FileFormat format = FileFormats.detect(files.get(0));
            for (FileRef file : files) {
                if (!FileFormats.detect(file).equals(format)) {
                    throw new TenonException(
                            ErrorCode.INVALID_ARGUMENT,
                            "\"%s\" and \"%s\" are of different formats; choose one kind with a glob such as '*.parquet'"
                                    .formatted(files.get(0).path(), file.path()));
                }
            }
            return open(
                    new TableKey(List.of(path), format, files, Map.of(), List.of(), List.of(), environment.timeZone()),
                    memory);
        }
    }

    /**
     * Opens the paths of a table function.
     *
     * @param columnTypes the {@code columns} or {@code types} option, in the order written
     * @param partitionTypes the {@code hive_types} option
     */
    public TableSource open(
            String function,
            List<String> paths,
            Map<String, String> options,
            Map<String, Type> columnTypes,
            Map<String, Type> partitionTypes,
            Environment environment) {
        FileFormat format = FileFormats.forFunction(function);
        if (paths.isEmpty()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, function + " needs at least one path");
        }
        try (MemoryAccount memory = budget.openAccount()) {
            return open(
                    new TableKey(
                            List.copyOf(paths),
                            format,
                            list(paths, memory),
                            Map.copyOf(options),
                            fields(columnTypes),
                            fields(partitionTypes),
                            environment.timeZone()),
                    memory);
        }
    }

    private List<FileRef> list(List<String> paths, MemoryAccount memory) {
        FileRef pipe = paths.size() > 1
                ? null
                : pipes.computeIfAbsent(paths.get(0), path -> store.drain(path).orElse(null));
        return pipe == null ? FileListing.of(store, paths, memory) : List.of(pipe);
    }

    private static List<Field> fields(Map<String, Type> types) {
        return types.entrySet().stream()
                .map(entry -> new Field(entry.getKey(), entry.getValue()))
                .toList();
    }

    private TableSource open(TableKey key, MemoryAccount memory) {
        Supplier<OpenTable> loading = () -> load(key, memory.reserve("opening \"" + key.name() + "\""));
        return (pipes.containsKey(key.name()) ? loading.get() : cache.get(key, loading)).source();
    }

    private OpenTable load(TableKey key, Reservation memory) {
        List<String> known = new ArrayList<>(key.format().readOptions());
        known.addAll(List.of(FILE_NAME, PARTITIONING, PARTITION_TYPES, UNION_BY_NAME));
        FormatOptions options = new FormatOptions(key.format().tableFunctions().get(0), key.options(), known);
        if (!options.flag(UNION_BY_NAME).orElse(true)) {
            throw TenonException.unsupported("Matching the columns of files by position");
        }
        key.files().forEach(FileRef::awaitStableVersion);
        // Casts depend on the time zone alone, and a table that held the current time could not be cached.
        Environment environment = new Environment(key.timeZone(), Instant.EPOCH);
        FileColumns columns = new FileColumns();
        List<FileSource> files = new ArrayList<>();
        key.format()
                .open(new ReadRequest(key.files(), options, key.declared(), environment, cache, memory))
                .forEachOrdered(file -> {
                    long before = columns.retainedBytes();
                    columns.addFile(file);
                    memory.grow(columns.retainedBytes() - before);
                    files.add(file);
                });
        if (options.flag(PARTITIONING).orElse(true)) {
            Partitions.of(key.paths(), files, key.partitionTypes())
                    .forEach(partition -> columns.addPartition(partition, environment, memory));
        } else if (!key.partitionTypes().isEmpty()) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "Option " + PARTITION_TYPES + " needs " + PARTITIONING + " to be true");
        }
        options.addedColumn(FILE_NAME).ifPresent(columns::addPaths);
        return new OpenTable(FileSet.of(key.name(), columns, environment, cache), columns.retainedBytes());
    }

    private record OpenTable(TableSource source, long retainedBytes) {}

    private record TableKey(
            List<String> paths,
            FileFormat format,
            List<FileRef> files,
            Map<String, String> options,
            List<Field> declared,
            List<Field> partitionTypes,
            ZoneId timeZone)
            implements MemoryCache.Key<OpenTable> {
        String name() {
            return String.join(", ", paths);
        }

        @Override
        public long retainedBytes(OpenTable table) {
            return table.retainedBytes()
                    + files.stream().mapToLong(FileRef::retainedBytes).sum();
        }
    }
}
