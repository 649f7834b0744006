package dev.tenon.format;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.MappedFile.ColumnMapping;
import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Subfields;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of a {@link FileSet}, with one file open at a time. It fills in constants, and casts to the table's
 * types.
 */
final class FileSetReader implements TableReader {
    private final List<Integer> fields;
    private final Reservation memory;
    private final Environment environment;

    private final Map<Integer, Subfields> pruned = new HashMap<>();
    private @Nullable TableSource file;
    private @Nullable TableReader reader;
    private List<ColumnMapping> mappings = List.of();

    /** For each column that is not constant, its position in the open file's reader. */
    private final int[] readerColumns;

    FileSetReader(List<Integer> fields, Reservation memory, Environment environment) {
        this.fields = fields;
        this.readerColumns = new int[fields.size()];
        this.memory = memory;
        this.environment = environment;
    }

    @Override
    public void prune(int column, Subfields used) {
        pruned.put(column, used);
    }

    @Override
    public void open(Split split) {
        FileSet.FileSplit fileSplit = (FileSet.FileSplit) split;
        if (reader == null || !fileSplit.file().source().equals(file)) {
            close();
            file = fileSplit.file().source();
            mappings = fields.stream().map(fileSplit.file()::column).toList();
            List<Integer> storedFields = new ArrayList<>();
            for (int column = 0; column < mappings.size(); column++) {
                readerColumns[column] = storedFields.size();
                if (!mappings.get(column).isConstant()) {
                    storedFields.add(mappings.get(column).field());
                }
            }
            reader = file.newReader(storedFields, memory);
            for (Map.Entry<Integer, Subfields> column : pruned.entrySet()) {
                if (!mappings.get(column.getKey()).isConstant()) {
                    reader.prune(readerColumns[column.getKey()], column.getValue());
                }
            }
        }
        reader.open(fileSplit.split());
    }

    @Override
    public int advance(int maxRows) {
        return requireNonNull(reader).advance(maxRows);
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        ColumnMapping mapping = mappings.get(column);
        if (mapping.isConstant()) {
            return Vectors.repeat(mapping.wanted(), mapping.constant(), count, scratch);
        }
        Vector stored = requireNonNull(reader).read(readerColumns[column], rows, count, scratch);
        return mapping.stored().equals(mapping.wanted()) ? stored : widen(stored, mapping, scratch);
    }

    @Override
    public @Nullable DictionaryIds readIds(int column, Scratch scratch) {
        ColumnMapping mapping = mappings.get(column);
        return mapping.isConstant() || !mapping.stored().equals(mapping.wanted())
                ? null
                : requireNonNull(reader).readIds(readerColumns[column], scratch);
    }

    private Vector widen(Vector stored, ColumnMapping mapping, Scratch scratch) {
        Vector widened = Casts.apply(stored, mapping.stored(), mapping.wanted(), true, environment, scratch);
        int changed = ExactCasts.firstChanged(stored, mapping.stored(), widened, mapping.wanted());
        if (changed >= 0) {
            TableSource source = requireNonNull(file);
            Object value = requireNonNull(Vectors.get(mapping.stored(), stored, changed));
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Column \"%s\" is read as %s for the sake of other files, which cannot hold the %s in \"%s\"; read the files apart and CAST one of them"
                            .formatted(
                                    source.fields().get(mapping.field()).name(),
                                    mapping.wanted(),
                                    ValueText.format(mapping.stored(), value, environment.timeZone()),
                                    source.name()));
        }
        return widened;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
