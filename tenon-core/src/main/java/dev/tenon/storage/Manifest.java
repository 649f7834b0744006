package dev.tenon.storage;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.Macro;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.View;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.parquet.PagedFile;
import dev.tenon.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * Reads and writes the manifest, the file that holds a database's catalog: one line of JSON with the format version and a
 * checksum, then the catalog as JSON. It is always replaced whole. {@code docs/format.md} describes it.
 */
final class Manifest {
    /** The format version. Raise it with any change that an older build would misread, and keep reading the older versions. */
    static final int FORMAT = 3;

    /** The first version whose writers respect the pin of a single file. */
    private static final int FORMAT_OF_FILE_PINS = 2;

    private Manifest() {}

    static byte[] write(Catalog catalog, SequenceCounters counters) {
        byte[] body = new Json(Json.object(
                        "schemas",
                        catalog.schemas().stream()
                                .map(schema -> schema(catalog, schema, counters))
                                .toList()))
                .toBytes();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(new Json(Json.object("format", FORMAT, "checksum", checksum(body, 0))).toBytes());
        file.write('\n');
        file.writeBytes(body);
        return file.toByteArray();
    }

    static Catalog read(byte[] bytes, String path, DataFolder folder) {
        int body = bodyOffset(bytes);
        try {
            Json header = Json.parse(bytes, 0, body);
            if (header.get("format").integer() > FORMAT) {
                throw new TenonException(
                        ErrorCode.UNSUPPORTED,
                        "\"%s\" has format version %s, and this Tenon reads versions up to %s; open the database with a newer Tenon"
                                .formatted(path, header.get("format").integer(), FORMAT));
            }
            if (header.get("checksum").number().longValue() != checksum(bytes, body)) {
                throw new TenonException(ErrorCode.DAMAGED_FILE, "\"" + path + "\" is damaged: it fails its checksum");
            }
            return catalog(Json.parse(bytes, body, bytes.length), folder);
        } catch (TenonException named) {
            throw named;
        } catch (IOException | RuntimeException malformed) {
            throw new TenonException(
                    ErrorCode.DAMAGED_FILE, "\"" + path + "\" is damaged: it is not a manifest", malformed);
        }
    }

    /** The bytes must have passed {@link #read}. */
    static boolean isOlderFormat(byte[] bytes) {
        try {
            return Json.parse(bytes, 0, bodyOffset(bytes)).get("format").integer() < FORMAT_OF_FILE_PINS;
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    /** Whether a known relation is a stored table with the same manifest entry as one just read. */
    static boolean hasSameEntry(Relation known, StoredTable read) {
        return !known.temporary()
                && known instanceof StoredTable stored
                && table(stored).equals(table(read));
    }

    private static int bodyOffset(byte[] bytes) {
        return 1
                + IntStream.range(0, bytes.length)
                        .filter(index -> bytes[index] == '\n')
                        .findFirst()
                        .orElse(bytes.length - 1);
    }

    private static long checksum(byte[] bytes, int start) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, bytes.length - start);
        return checksum.getValue();
    }

    private static Object schema(Catalog catalog, String name, SequenceCounters counters) {
        List<Object> macros = new ArrayList<>();
        List<Object> sequences = new ArrayList<>();
        List<Object> tables = new ArrayList<>();
        List<Object> views = new ArrayList<>();
        for (Relation relation : catalog.relations(name).toList()) {
            if (relation instanceof View view) {
                views.add(view(view));
            } else if (relation instanceof Macro macro) {
                macros.add(Json.object("name", macro.name().name(), "sql", macro.sql()));
            } else if (relation instanceof Sequence sequence) {
                sequences.add(sequence(sequence.withDrawn(counters.reserved(sequence))));
            } else if (!relation.temporary()) {
                tables.add(table((StoredTable) relation));
            }
        }
        return Json.object("name", name, "tables", tables, "views", views, "macros", macros, "sequences", sequences);
    }

    private static Catalog catalog(Json json, DataFolder folder) {
        Catalog catalog = Catalog.EMPTY;
        for (Json schema : json.get("schemas").list(Function.identity())) {
            String name = schema.get("name").text();
            catalog = catalog.hasSchema(name) ? catalog : catalog.withSchema(name);
            for (Json table : schema.get("tables").list(Function.identity())) {
                catalog = catalog.with(
                        table(new QualifiedName(name, table.get("name").text()), table, folder));
            }
            for (Json macro : schema.get("macros").listOrNone(Function.identity())) {
                catalog = catalog.with(new Macro(
                        new QualifiedName(name, macro.get("name").text()),
                        macro.get("sql").text(),
                        false));
            }
            for (Json sequence : schema.get("sequences").listOrNone(Function.identity())) {
                catalog = catalog.with(
                        sequence(new QualifiedName(name, sequence.get("name").text()), sequence));
            }
            for (Json view : schema.get("views").list(Function.identity())) {
                catalog = catalog.with(
                        view(new QualifiedName(name, view.get("name").text()), view));
            }
        }
        return catalog;
    }

    private static Object sequence(Sequence sequence) {
        return Json.object(
                "name",
                sequence.name().name(),
                "id",
                sequence.id(),
                "start",
                sequence.start(),
                "increment",
                sequence.increment(),
                "min",
                sequence.min(),
                "max",
                sequence.max(),
                "cycles",
                sequence.cycles(),
                "drawn",
                sequence.drawn());
    }

    private static Sequence sequence(QualifiedName name, Json json) {
        ToLongFunction<String> number = key -> json.get(key).number().longValue();
        return new Sequence(
                name,
                json.get("id").text(),
                number.applyAsLong("start"),
                number.applyAsLong("increment"),
                number.applyAsLong("min"),
                number.applyAsLong("max"),
                json.get("cycles").bool(),
                number.applyAsLong("drawn"),
                false);
    }

    private static Object view(View view) {
        return Json.object(
                "name", view.name().name(),
                "fields", view.fields().stream().map(DefinitionJson::of).toList(),
                "sql", view.sql(),
                "default_schema", view.defaultSchema(),
                "tables", view.tables().stream().map(Manifest::seenTable).toList(),
                "allowed_folders", view.allowedFolders());
    }

    private static View view(QualifiedName name, Json json) {
        return new View(
                name,
                json.get("fields").list(DefinitionJson::field),
                json.get("sql").text(),
                json.get("default_schema").text(),
                json.get("tables").list(Manifest::seenTable),
                json.get("allowed_folders").value() == null
                        ? null
                        : json.get("allowed_folders").list(Json::text),
                false);
    }

    private static Object seenTable(View.ReferencedTable table) {
        return Json.object("schema", table.name().schema(), "name", table.name().name(), "columns", table.columns());
    }

    private static View.ReferencedTable seenTable(Json json) {
        QualifiedName name =
                new QualifiedName(json.get("schema").text(), json.get("name").text());
        return new View.ReferencedTable(name, json.get("columns").list(Json::text));
    }

    private static Object table(StoredTable table) {
        return Json.object(
                "name", table.name().name(),
                "definition", DefinitionJson.of(table.definition()),
                "statistics", DefinitionJson.of(table.statistics(), table.fields()),
                "files",
                        table.parts().stream()
                                .map(file -> Json.object("number", file.number(), "file", file(file.written())))
                                .toList(),
                "runs",
                        table.runs().stream()
                                .map(run -> Json.object(
                                        "index",
                                        run.index(),
                                        "files",
                                        run.dataFiles().stream().sorted().toList(),
                                        "file",
                                        file(run.written())))
                                .toList());
    }

    private static StoredTable table(QualifiedName name, Json json, DataFolder folder) {
        TableDefinition definition = DefinitionJson.table(name, json.get("definition"));
        List<Field> fields = definition.fields();
        List<DataFile> files = json.get("files")
                .list(file -> new DataFile(file.get("number").integer(), file(file.get("file"), fields, folder)));
        List<IndexRun> runs = json.get("runs").list(run -> {
            Index index = definition.index(run.get("index").text()).orElseThrow();
            return new IndexRun(
                    index.name(),
                    Set.copyOf(run.get("files").list(Json::integer)),
                    file(run.get("file"), IndexRun.fields(definition, index), folder));
        });
        return new StoredTable(
                definition, folder, files, runs, DefinitionJson.statistics(json.get("statistics"), fields));
    }

    private static Object file(WrittenFile written) {
        PagedFile.Fingerprint fingerprint = written.file().fingerprint();
        return Json.object(
                "name", written.file().name(),
                "partition", written.tablet().partition(),
                "bucket", written.tablet().bucket(),
                "rows", written.rowCount(),
                "bytes", fingerprint.bytes(),
                "trailer_bytes", fingerprint.trailerBytes(),
                "checksum", Integer.toUnsignedLong(fingerprint.checksum()));
    }

    private static WrittenFile file(Json json, List<Field> fields, DataFolder folder) {
        String name = json.get("name").text();
        if (!DataFolder.isOwnName(name)) {
            // A path could lead a later statement to remove a file outside the folder.
            throw new IllegalArgumentException(name);
        }
        PagedFile.Fingerprint fingerprint = new PagedFile.Fingerprint(
                json.get("bytes").number().longValue(),
                json.get("trailer_bytes").integer(),
                json.get("checksum").integer());
        return new WrittenFile(
                new Tablet(json.get("partition").integer(), json.get("bucket").integer()),
                json.get("rows").number().longValue(),
                new StoredFile(folder.location(), name, fingerprint, fields));
    }
}
