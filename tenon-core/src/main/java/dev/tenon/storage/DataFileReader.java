package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.format.parquet.ParquetReader;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Subfields;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@link FileRowGroup}s of a stored table, with one file open at a time. As with {@link ParquetReader}, a
 * column may be read repeatedly within a window.
 */
final class DataFileReader implements TableReader {
    private final List<Integer> fields;
    private final List<Integer> stored;
    private final int storedFields;
    private final Reservation memory;
    private final Map<Integer, Subfields> subfields = new HashMap<>();
    private @Nullable DataFile file;
    private @Nullable ParquetReader reader;
    private long windowStart;
    private int windowSize;
    private long pagesOfClosedFiles;

    DataFileReader(List<Integer> fields, int storedFields, Reservation memory) {
        this.fields = fields;
        this.stored = fields.stream().filter(field -> field < storedFields).toList();
        this.storedFields = storedFields;
        this.memory = memory;
    }

    @Override
    public void prune(int column, Subfields used) {
        subfields.put(stored.indexOf(fields.get(column)), used);
    }

    @Override
    public void open(Split split) {
        FileRowGroup group = (FileRowGroup) split;
        if (reader == null || !group.file().equals(file)) {
            close();
            file = group.file();
            reader = file.open().newReader(stored, memory);
            subfields.forEach(reader::prune);
        }
        reader.open(group.inFile());
        windowStart = group.firstRow();
        windowSize = 0;
    }

    @Override
    public int advance(int maxRows) {
        windowStart += windowSize;
        windowSize = requireNonNull(reader).advance(maxRows);
        return windowSize;
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        int field = fields.get(column);
        return field < storedFields
                ? requireNonNull(reader).read(stored.indexOf(field), rows, count, scratch)
                : Addresses.read(field - storedFields, requireNonNull(file), windowStart, rows, count, scratch);
    }

    @Override
    public @Nullable DictionaryIds readIds(int column, Scratch scratch) {
        int field = fields.get(column);
        return field < storedFields ? requireNonNull(reader).readIds(stored.indexOf(field), scratch) : null;
    }

    @Override
    public @Nullable LongRange windowRange(int column) {
        long first = Part.address(requireNonNull(file).number(), windowStart);
        return fields.get(column) == storedFields ? new LongRange(first, first + windowSize - 1) : null;
    }

    long pagesRead() {
        return pagesOfClosedFiles + (reader == null ? 0 : reader.pagesRead());
    }

    @Override
    public void close() {
        if (reader != null) {
            pagesOfClosedFiles += reader.pagesRead();
            reader.close();
            reader = null;
        }
    }
}
