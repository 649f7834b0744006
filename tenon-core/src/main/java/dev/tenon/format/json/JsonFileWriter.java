package dev.tenon.format.json;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.format.WriteRequest;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.text.ChunkedOutput;
import dev.tenon.format.text.TextCompression;
import dev.tenon.function.json.JsonWriter;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import java.time.ZoneId;
import java.util.List;

/** Writes each row as a JSON object on a line of its own. With the option ARRAY, the lines are the elements of one array. */
final class JsonFileWriter implements TableWriter<ChunkedOutput> {
    private static final String ARRAY = "array";
    private static final int ROWS_PER_PIECE = 1 << 15;

    private final Type rowType;
    private final ZoneId zone;
    private final boolean isArray;
    private final TextCompression compression;
    private final Reservation memory;
    private final OutputFile output;
    private boolean hasRows;

    JsonFileWriter(WriteRequest request) {
        FormatOptions options = new FormatOptions(
                "COPY to JSON",
                request.options(),
                List.of(ARRAY, TextCompression.OPTION, "dateformat", "timestampformat"));
        // Not by Type.struct: the row adds a level to columns that may be as deep as the limit allows.
        this.rowType = new Type(TypeKind.STRUCT, 0, 0, request.fields());
        this.zone = request.environment().timeZone();
        this.isArray = options.flag(ARRAY).orElse(false);
        this.compression = TextCompression.of(request.path(), options);
        this.memory = request.memory().reserve("writing \"" + request.path() + "\"");
        this.output = request.store().create(request.path());
    }

    @Override
    public int preferredRows() {
        return ROWS_PER_PIECE;
    }

    /** In an array, what stands between two pieces is written when they are appended. */
    @Override
    public ChunkedOutput encode(List<Batch> batches) {
        ChunkedOutput text = new ChunkedOutput(memory, compression);
        byte[] separator = Values.toBytes(isArray ? ",\n" : "\n");
        Scratch scratch = new Scratch();
        int before = 0;
        for (Batch batch : batches) {
            scratch.reset();
            BytesVector objects = new JsonWriter(zone, scratch)
                    .format(rowType, new StructVector(rowType, batch.size(), batch.columns(), null));
            for (int row = 0; row < objects.size(); row++) {
                text.write(separator, 0, before);
                text.write(objects.data(), objects.starts()[row], objects.length(row));
                before = separator.length;
            }
        }
        return text.finish();
    }

    @Override
    public void append(ChunkedOutput rows) {
        write(isArray ? (hasRows ? ",\n" : "[\n") : (hasRows ? "\n" : ""));
        hasRows = true;
        rows.drainTo(output);
    }

    @Override
    public void commit() {
        write(isArray ? (hasRows ? "\n]\n" : "[]\n") : (hasRows ? "\n" : ""));
        output.commit();
    }

    @Override
    public void close() {
        memory.close();
        output.close();
    }

    private void write(String punctuation) {
        ChunkedOutput text = new ChunkedOutput(memory, compression);
        text.write(Values.toBytes(punctuation), 0, punctuation.length());
        text.finish().drainTo(output);
    }
}
