package dev.tenon.format.json;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.FileSource;
import dev.tenon.format.text.TextFile;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** One JSON file as a table, with a row for each object. */
final class JsonFile extends FileSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    /**
     * A column of the file.
     *
     * @param keys the path of keys to its values, from the value that it is a member of; empty for the column of line numbers
     * @param members the fields of a struct or the element of a list; none if the values are cast from their text
     */
    record KeyColumn(Field field, List<String> keys, List<KeyColumn> members) implements Serializable {}

    record Contents(
            TextFile text,
            List<KeyColumn> columns,
            List<JsonSplit> splits,
            Detection detection,
            Environment environment)
            implements Serializable {}

    JsonFile(Contents contents, MemoryCache cache) {
        super(contents.text().file(), cache);
        this.contents = contents;
    }

    @Override
    public List<Field> fields() {
        return contents.columns().stream().map(KeyColumn::field).toList();
    }

    @Override
    public List<? extends Split> splits() {
        return contents.splits();
    }

    @Override
    public Detection detection() {
        return contents.detection();
    }

    @Override
    public Optional<TableSource> withRawText(String field) {
        return contents.columns().stream()
                .filter(column -> column.field().name().equalsIgnoreCase(field))
                .findFirst()
                .map(column -> new JsonFile(
                        new Contents(
                                contents.text(),
                                List.of(
                                        column,
                                        new KeyColumn(
                                                new Field(field + " as written", Type.VARCHAR),
                                                column.keys(),
                                                List.of())),
                                contents.splits(),
                                Detection.NONE,
                                contents.environment()),
                        cache()));
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new JsonReader(
                contents.text(), fields.stream().map(contents.columns()::get).toList(), contents.environment(), memory);
    }
}
