package dev.tenon.format;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.csv.CsvFile;
import dev.tenon.format.csv.CsvOptions;
import dev.tenon.format.csv.CsvProfile;
import dev.tenon.format.json.JsonFile;
import dev.tenon.format.json.JsonProfile;
import dev.tenon.format.parquet.ParquetFile;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.Environment;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Opens files as tables, for one database. Thread-safe.
 *
 * <p>Every call looks at the files anew. What was learned from a file (its footer, the survey of a CSV file, a sample) is
 * kept for as long as it stays the same; its data is not.
 */
public final class FileTables {
    /** A table holds a sample, which may take megabytes; a file holds only a description. */
    private static final int CACHED_TABLES = 64;

    private static final int CACHED_FILES = 4096;
    static final String FILE_NAME = "filename";

    private static final Map<String, FileFormat> FUNCTIONS = new TreeMap<>(Map.of(
            "read_csv",
            FileFormat.CSV,
            "read_csv_auto",
            FileFormat.CSV,
            "read_parquet",
            FileFormat.PARQUET,
            "read_json",
            FileFormat.JSON,
            "read_json_auto",
            FileFormat.JSON,
            "read_ndjson",
            FileFormat.JSON));

    public static final String PARTITION_TYPES = "hive_types";

    private static final String PARTITIONING = "hive_partitioning";

    /** Files are always matched by name, so this option is accepted only when it asks for that. */
    private static final String UNION_BY_NAME = "union_by_name";

    private final FileStore store;
    private final Cache<TableKey, TableSource> tables = new Cache<>(CACHED_TABLES);
    private final Cache<FileRef, ParquetFile> footers = new Cache<>(CACHED_FILES);
    private final Cache<SurveyKey, CsvProfile> surveys = new Cache<>(CACHED_FILES);

    private final Cache<TextFile, JsonProfile> jsonSurveys = new Cache<>(CACHED_FILES);

    public FileTables() {
        this(new LocalFileStore());
    }

    public FileTables(FileStore store) {
        this.store = store;
    }

    public static List<String> functionNames() {
        return List.copyOf(FUNCTIONS.keySet());
    }

    /** A file, a folder or a glob, whose format is told by the names of the files. */
    public TableSource open(String path, Environment environment) {
        List<FileRef> files = FileListing.of(store, List.of(path));
        FileFormat format = FileFormat.of(files.get(0));
        for (FileRef file : files) {
            if (FileFormat.of(file) != format) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "\"%s\" and \"%s\" are of different formats; choose one kind with a glob such as '*.parquet'"
                                .formatted(files.get(0).path(), file.path()));
            }
        }
        return open(new TableKey(List.of(path), format, files, Map.of(), List.of(), List.of(), environment.timeZone()));
    }

    public TableSource open(String function, List<String> paths, Map<String, String> options, Environment environment) {
        return open(function, paths, options, Map.of(), environment);
    }

    /** {@code columnTypes} is the {@code columns} or {@code types} option, in the order written. */
    public TableSource open(
            String function,
            List<String> paths,
            Map<String, String> options,
            Map<String, Type> columnTypes,
            Environment environment) {
        return open(function, paths, options, columnTypes, Map.of(), environment);
    }

    /** {@code partitionTypes} is the {@code hive_types} option. */
    public TableSource open(
            String function,
            List<String> paths,
            Map<String, String> options,
            Map<String, Type> columnTypes,
            Map<String, Type> partitionTypes,
            Environment environment) {
        FileFormat format = FUNCTIONS.get(function);
        if (format == null) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "There is no table function \"" + function + "\""
                            + NearNames.suggestion(function, functionNames()));
        }

        if (paths.isEmpty()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, function + " needs at least one path");
        }
        if (format == FileFormat.PARQUET && !columnTypes.isEmpty()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "read_parquet takes no column types; use CAST");
        }
        return open(new TableKey(
                List.copyOf(paths),
                format,
                FileListing.of(store, paths),
                Map.copyOf(options),
                fields(columnTypes),
                fields(partitionTypes),
                environment.timeZone()));
    }

    private static List<Field> fields(Map<String, Type> types) {
        return types.entrySet().stream()
                .map(entry -> new Field(entry.getKey(), entry.getValue()))
                .toList();
    }

    private TableSource open(TableKey key) {
        return tables.get(key, () -> load(key));
    }

    private TableSource load(TableKey key) {
        List<String> known = new ArrayList<>(
                switch (key.format()) {
                    case CSV -> CsvOptions.NAMES;
                    case JSON -> List.of(FormatOptions.LINE_NUMBER, "encoding");
                    case PARQUET -> List.of();
                });
        known.addAll(List.of(FILE_NAME, PARTITIONING, PARTITION_TYPES, UNION_BY_NAME));
        FormatOptions options = new FormatOptions(key.format().function(), key.options(), known);
        if (!options.flag(UNION_BY_NAME).orElse(true)) {
            throw TenonException.unsupported("Matching the columns of files by position");
        }
        key.files().forEach(FileRef::awaitStableVersion);
        // Casts look at the time zone alone, and a table that held the time could not be kept.
        Environment environment = new Environment(key.timeZone(), Instant.EPOCH);
        List<? extends TableSource> files = switch (key.format()) {
            case CSV -> csvFiles(key, CsvOptions.of(options, key.declared()), environment);
            case JSON -> jsonFiles(key, options, environment);
            case PARQUET ->
                key.files().stream()
                        .map(file -> footers.get(file, () -> new ParquetFile(file)))
                        .toList();
        };
        FileColumns columns = new FileColumns(files);
        if (options.flag(PARTITIONING).orElse(true)) {
            Partitions.of(key.paths(), files, key.partitionTypes())
                    .forEach(partition -> columns.addPartition(partition, environment));
        } else if (!key.partitionTypes().isEmpty()) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "Option " + PARTITION_TYPES + " needs " + PARTITIONING + " to be true");
        }
        options.addedColumn(FILE_NAME).ifPresent(columns::addPaths);
        return FileSet.of(String.join(", ", key.paths()), files, columns, environment);
    }

    private List<JsonFile> jsonFiles(TableKey key, FormatOptions options, Environment environment) {
        List<JsonProfile> surveyed = key.files().stream()
                .map(file -> TextFile.of(file, TextFile.encoding(options)))
                .map(text -> jsonSurveys.get(text, () -> new JsonProfile(text)))
                .toList();
        return JsonFile.of(
                surveyed,
                key.declared(),
                options.addedColumn(FormatOptions.LINE_NUMBER).orElse(null),
                environment);
    }

    private List<CsvFile> csvFiles(TableKey key, CsvOptions options, Environment environment) {
        List<CsvProfile> surveyed = key.files().stream()
                .map(file -> surveys.get(new SurveyKey(file, options), () -> CsvProfile.of(file, options)))
                .toList();
        return CsvFile.of(surveyed, options, environment);
    }

    private record TableKey(
            List<String> paths,
            FileFormat format,
            List<FileRef> files,
            Map<String, String> options,
            List<Field> declared,
            List<Field> partitionTypes,
            ZoneId timeZone) {}

    private record SurveyKey(FileRef file, CsvOptions options) {}
}
