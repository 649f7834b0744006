package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.FileSource;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One CSV file as a table, with the splits of its {@link CsvProfile} and the columns from {@link CsvSchemaInference}. */
final class CsvFile extends FileSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;
    private final Detection detection;

    record Contents(
            CsvLayout layout, CsvOptions options, Columns columns, List<CsvSplit> splits, Environment environment)
            implements Serializable {}

    /** Each field's name, format and position in the file's rows. The column of line numbers, if requested, follows them. */
    record Columns(List<String> names, List<ColumnFormat> formats, int[] positions) implements Serializable {
        /** {@code formats} is by {@link UniqueColumnNames#key}. */
        static Columns of(List<String> names, Map<String, ColumnFormat> formats) {
            return new Columns(
                    names,
                    names.stream()
                            .map(name -> requireNonNull(formats.get(UniqueColumnNames.key(name))))
                            .toList(),
                    IntStream.range(0, names.size()).toArray());
        }

        /** See {@link Detection#spellings}. */
        Map<String, String> spellings() {
            Map<String, String> spellings = new HashMap<>();
            for (int column = 0; column < names.size(); column++) {
                String name = names.get(column);
                formats.get(column).describe().ifPresent(spelling -> spellings.put(name, spelling));
            }
            return spellings;
        }
    }

    CsvFile(Contents contents, Detection detection, MemoryCache cache) {
        super(contents.layout().text().file(), cache);
        this.contents = contents;
        this.detection = detection;
    }

    @Override
    public Detection detection() {
        return detection;
    }

    @Override
    public Optional<TableSource> withRawText(String field) {
        Columns all = contents.columns();
        int column = all.names().stream().map(UniqueColumnNames::key).toList().indexOf(UniqueColumnNames.key(field));
        if (column < 0) {
            return Optional.empty();
        }
        Columns pair = new Columns(
                List.of(field, field + " as written"),
                List.of(all.formats().get(column), ColumnFormat.plain(Type.VARCHAR)),
                new int[] {column, column});
        return Optional.of(new CsvFile(
                new Contents(contents.layout(), contents.options(), pair, contents.splits(), contents.environment()),
                Detection.NONE,
                cache()));
    }

    @Override
    public List<Field> fields() {
        Columns columns = contents.columns();
        return Stream.concat(
                        IntStream.range(0, columns.names().size())
                                .mapToObj(column -> new Field(
                                        columns.names().get(column),
                                        columns.formats().get(column).type())),
                        Stream.ofNullable(contents.options().lineColumn())
                                .map(name -> new Field(name, Type.BIGINT, false)))
                .toList();
    }

    @Override
    public List<? extends Split> splits() {
        return contents.splits();
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new CsvReader(contents, fields, memory);
    }
}
