package dev.tenon.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.io.FileRef;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Subfields;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads selected columns of a Parquet file's row groups, and adds the file and column to any error. Within a window, a
 * column may be read repeatedly for increasing rows, up to the end of the row group.
 */
public final class ParquetReader implements TableReader {
    private final FileRef file;
    private final List<ParquetColumn> columns;
    private final List<Integer> fields;
    private final PageFetcher fetcher;
    private final Reservation memory;
    private final Subfields[] used;

    /** Made at the first split, once it is known what is used. */
    private List<FieldReader> readers = List.of();

    private long rowCount;
    private long windowRows;
    private long windowStart;
    private long windowEnd;

    ParquetReader(FileRef file, List<ParquetColumn> allColumns, List<Integer> fields, Reservation memory) {
        this.file = file;
        this.fields = fields;
        this.columns = fields.stream().map(allColumns::get).toList();
        this.memory = memory;
        this.used = new Subfields[fields.size()];
        Arrays.fill(used, Subfields.ALL);
        columns.stream()
                .filter(column -> column.members().isEmpty())
                .forEach(column -> requireReadable(column, Subfields.ALL));
        this.fetcher = new PageFetcher(file, memory);
    }

    @Override
    public void prune(int column, Subfields parts) {
        used[column] = parts;
    }

    private void requireReadable(ParquetColumn column, Subfields parts) {
        if (NestedReader.needsUnreadable(column, parts)) {
            throw UniqueColumnNames.unreadable(
                    column.field().name(), file.path(), requireNonNull(column.unsupportedKind()));
        }
    }

    private FieldReader newReader(int index) {
        ParquetColumn column = columns.get(index);
        requireReadable(column, used[index]);
        return column.members().isEmpty()
                ? new ColumnReader(column, fetcher, memory)
                : new NestedReader(column, used[index], fetcher, memory);
    }

    @Override
    public void open(Split split) {
        if (readers.isEmpty()) {
            readers =
                    IntStream.range(0, columns.size()).mapToObj(this::newReader).toList();
        }
        RowGroupSplit group = (RowGroupSplit) split;
        rowCount = group.rowCount();
        windowStart = 0;
        windowEnd = 0;
        long bytes = fields.stream()
                .mapToLong(field -> group.chunks().get(field).plainBytes())
                .sum();
        windowRows = Batch.rowsThatFit(rowCount, bytes);
        for (int column = 0; column < fields.size(); column++) {
            ColumnChunkInfo chunk = group.chunks().get(fields.get(column));
            if (!Decompression.supports(chunk.codec())) {
                throw TenonException.unsupported("The " + chunk.codec() + " compression of \"" + file.path() + "\"");
            }
            try {
                readers.get(column).open(chunk, rowCount);
            } catch (MalformedException e) {
                throw damaged(column, e);
            }
        }
    }

    @Override
    public int advance(int maxRows) {
        windowStart = windowEnd;
        windowEnd += Math.min(Math.min(maxRows, windowRows), rowCount - windowStart);
        for (int column = 0; column < readers.size() && windowEnd - windowStart > 1; column++) {
            try {
                windowEnd = readers.get(column).windowEnd(windowStart, windowEnd);
            } catch (MalformedException e) {
                throw damaged(column, e);
            } catch (TenonException e) {
                throw inColumn(column, e);
            }
        }
        return (int) (windowEnd - windowStart);
    }

    @Override
    public Vector read(int column, int[] rows, int count, Scratch scratch) {
        if (count == 0) {
            return Vectors.of(columns.get(column).field().type(), List.of());
        }
        try {
            return readers.get(column).read(windowStart, rows, count, scratch);
        } catch (MalformedException e) {
            throw damaged(column, e);
        } catch (TenonException e) {
            throw inColumn(column, e);
        }
    }

    @Override
    public @Nullable DictionaryIds readIds(int column, Scratch scratch) {
        try {
            return readers.get(column).readIds(windowStart, windowEnd, scratch);
        } catch (MalformedException e) {
            throw damaged(column, e);
        } catch (TenonException e) {
            throw inColumn(column, e);
        }
    }

    /** A page that is too large for memory may be damaged or not; either way the user needs its column and file. */
    private TenonException inColumn(int column, TenonException error) {
        String where = " (reading column \"%s\" of \"%s\")"
                .formatted(columns.get(column).field().name(), file.path());
        return error.code() == ErrorCode.INPUT_OUTPUT
                ? error
                : new TenonException(error.code(), error.getMessage() + where, error);
    }

    private TenonException damaged(int column, MalformedException cause) {
        return Footer.damaged(
                file, "in column \"" + columns.get(column).field().name() + "\", " + cause.getMessage(), cause);
    }

    /** The data pages that it has loaded. */
    public long pagesRead() {
        return readers.stream().mapToLong(FieldReader::pagesRead).sum();
    }

    @Override
    public void close() {
        // The vectors of a window may outlive the reader, but not the move past the last window.
        if (windowStart == windowEnd) {
            readers.forEach(FieldReader::recycle);
        }
        readers.forEach(FieldReader::close);
        fetcher.close();
    }
}
