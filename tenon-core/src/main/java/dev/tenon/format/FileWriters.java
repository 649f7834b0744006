package dev.tenon.format;

import dev.tenon.catalog.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ColumnNames;
import dev.tenon.format.common.Options;
import dev.tenon.format.csv.CsvWriter;
import dev.tenon.format.parquet.ParquetWriter;
import dev.tenon.function.Environment;
import dev.tenon.io.FileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.type.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts the file that COPY writes. It replaces an old one only when it is whole. */
public final class FileWriters {
    private static final String FORMAT = "format";

    private FileWriters() {}

    /** The format is the {@code format} option, or else what the name tells, or else CSV. */
    public static TableWriter<?> begin(
            FileStore store,
            String path,
            Map<String, String> options,
            List<Field> fields,
            Environment environment,
            MemoryAccount memory) {
        Map<String, String> rest = new HashMap<>(options);
        String named = rest.remove(FORMAT);
        FileFormat format = named == null
                ? FileFormat.ofName(path).orElse(FileFormat.CSV)
                : Arrays.stream(FileFormat.values())
                        .filter(known -> known.name().equalsIgnoreCase(named))
                        .findFirst()
                        .orElseThrow(() -> Options.invalid(FORMAT, named, "parquet or csv"));
        if (rest.containsKey("partition_by")) {
            throw TenonException.unsupported("COPY with PARTITION_BY");
        }
        ColumnNames names = new ColumnNames();
        List<Field> unique = fields.stream()
                .map(field -> new Field(names.add(field.name()), field.type()))
                .toList();

        return switch (format) {
            case PARQUET -> new ParquetWriter(store, path, rest, unique, memory);
            case CSV -> new CsvWriter(store, path, rest, unique, environment, memory);
        };
    }
}
