package dev.tenon.format;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Creates the writer of a COPY, for one file or a folder of partitions. Old files are replaced only at commit. */
public final class FileWriters {
    /** The name of the one file of a partition, without its extension. */
    static final String PARTITION_FILE = "data_0";

    private static final String FORMAT = "format";
    private static final String DEFAULT_FORMAT = "csv";
    private static final String PARTITION_BY = "partition_by";
    private static final String WRITE_KEYS = "write_partition_columns";

    /** Accepted and ignored: DuckDB needs it to write into a folder that has files, which Tenon always does. */
    private static final String OVERWRITE = "overwrite_or_ignore";

    private final FileStore store;
    private final Map<String, String> options;
    private final String formatName;
    private final FileFormat format;
    private final Environment environment;
    private final MemoryAccount memory;

    private FileWriters(
            FileStore store, String path, Map<String, String> given, Environment environment, MemoryAccount memory) {
        this.store = store;
        this.options = new HashMap<>(given);
        this.environment = environment;
        this.memory = memory;
        String named = options.remove(FORMAT);
        this.formatName = named == null
                ? FileFormats.byName(path).map(FileFormat::name).orElse(DEFAULT_FORMAT)
                : named.toLowerCase(Locale.ROOT);
        this.format = FileFormats.forCopy(formatName);
    }

    /** The format is given by the {@code format} option, or else by the path's extension, or else is CSV. */
    public static TableWriter<?> begin(
            FileStore store,
            String path,
            Map<String, String> options,
            List<Field> fields,
            Environment environment,
            MemoryAccount memory) {

        FileWriters writers = new FileWriters(store, path, options, environment, memory);
        UniqueColumnNames names = new UniqueColumnNames();
        List<Field> unique = fields.stream()
                .map(field -> new Field(names.add(field.name()), field.type()))
                .toList();
        List<Integer> keys =
                partitionColumns(options, fields.stream().map(Field::name).toList());
        return keys.isEmpty()
                ? new SyncedWriter<>(writers.newFileWriter(path, unique), store, path)
                : writers.partitioned(path, unique, keys);
    }

    /** Restores the old files of a folder in which a COPY was killed, so that the query of the next one can read them. */
    public static void recover(FileStore store, String path) {
        FolderUpdate.recover(store, path);
    }

    /** The positions of the columns of PARTITION_BY, by which the rows must come sorted. */
    public static List<Integer> partitionColumns(Map<String, String> options, List<String> names) {
        String list = options.get(PARTITION_BY);
        return list == null ? List.of() : FormatOptions.columns(PARTITION_BY, list, names);
    }

    private TableWriter<?> newFileWriter(String path, List<Field> fields) {
        return format.newWriter(new WriteRequest(store, path, formatName, options, fields, environment, memory));
    }

    private TableWriter<?> partitioned(String root, List<Field> fields, List<Integer> keys) {
        boolean writesKeys = new FormatOptions("COPY", options, List.copyOf(options.keySet()))
                .flag(WRITE_KEYS)
                .orElse(false);
        options.keySet().removeAll(Set.of(PARTITION_BY, WRITE_KEYS, OVERWRITE));
        int[] columns = IntStream.range(0, fields.size())
                .filter(column -> writesKeys || !keys.contains(column))
                .toArray();
        if (root.isEmpty() || columns.length == 0) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    root.isEmpty()
                            ? "COPY needs the path of a folder"
                            : "PARTITION_BY leaves the files no column; set WRITE_PARTITION_COLUMNS");
        }
        keys.forEach(key -> requireExact(fields.get(key)));
        List<Field> written = IntStream.of(columns).mapToObj(fields::get).toList();
        String name = PARTITION_FILE + format.extension(options);
        FolderUpdate update =
                new FolderUpdate(store, root, keys.stream().map(fields::get).toList());
        // A trial file also reports a wrong option or folder before the query runs.
        try (TableWriter<?> trial = newFileWriter(update.open(), written)) {
            return new PartitionedWriter(
                    update,
                    new PartitionedWriter.Target(name, columns, path -> newFileWriter(path, written)),
                    trial.preferredRows(),
                    fields,
                    keys,
                    environment);
        } catch (RuntimeException | Error failure) {
            update.close();
            throw failure;
        }
    }

    /** Equal values of these types have several texts, and so would get several folders. */
    private static void requireExact(Field key) {
        if (key.type().isFloatingPoint() || key.type().equals(Type.INTERVAL)) {
            throw TenonException.unsupported(
                    "PARTITION_BY a column of type " + key.type() + ", as \"" + key.name() + "\" is,");
        }
    }
}
