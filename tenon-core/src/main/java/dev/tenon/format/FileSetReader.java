package dev.tenon.format;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.text.ValueText;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the pieces of a {@link FileSet}, with one file open at a time. */
final class FileSetReader implements TableReader {
    private final List<Integer> fields;
    private final Reservation memory;
    private final Environment environment;

    private @Nullable TableSource file;
    private @Nullable TableReader reader;
    private List<FileSet.ColumnMapping> origins = List.of();

    FileSetReader(List<Integer> fields, Reservation memory, Environment environment) {
        this.fields = fields;
        this.memory = memory;
        this.environment = environment;
    }

    @Override
    public void open(Split split) {
        FileSet.FileSplit fileSplit = (FileSet.FileSplit) split;
        if (reader == null || !fileSplit.file().equals(file)) {
            close();
            file = fileSplit.file();
            origins = fields.stream().map(fileSplit.origins()::get).toList();
            List<Integer> storedFields = origins.stream()
                    .map(FileSet.ColumnMapping::field)
                    .filter(field -> field != FileSet.ColumnMapping.CONSTANT)
                    .toList();
            reader = file.newReader(storedFields, memory);
        }
        reader.open(fileSplit.split());
    }

    @Override
    public int advance(int maxRows) {
        return requireNonNull(reader).advance(maxRows);
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        FileSet.ColumnMapping origin = origins.get(column);
        if (origin.field() == FileSet.ColumnMapping.CONSTANT) {
            return Vectors.repeat(origin.wanted(), origin.constant(), count, scratch);
        }
        int storedColumn = 0;
        for (int earlier = 0; earlier < column; earlier++) {
            storedColumn += origins.get(earlier).field() == FileSet.ColumnMapping.CONSTANT ? 0 : 1;
        }
        Vector stored = requireNonNull(reader).read(storedColumn, rows, count, scratch);
        return origin.stored().equals(origin.wanted()) ? stored : widen(stored, origin, scratch);
    }

    private Vector widen(Vector stored, FileSet.ColumnMapping origin, Scratch scratch) {
        Vector widened = Casts.apply(stored, origin.stored(), origin.wanted(), true, environment, scratch);
        int changed = ExactCasts.firstChanged(stored, origin.stored(), widened, origin.wanted());
        if (changed >= 0) {
            TableSource source = requireNonNull(file);
            Object value = requireNonNull(Vectors.get(origin.stored(), stored, changed));
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Column \"%s\" is read as %s for the sake of other files, which cannot hold the %s in \"%s\"; read the files apart and CAST one of them"
                            .formatted(
                                    source.fields().get(origin.field()).name(),
                                    origin.wanted(),
                                    ValueText.format(origin.stored(), value, environment.timeZone()),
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
