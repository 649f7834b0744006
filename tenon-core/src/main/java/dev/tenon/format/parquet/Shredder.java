package dev.tenon.format.parquet;

import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Takes a column apart into its leaves, each with the levels that {@link PageLevels} describes. Every field is optional, but a map's key. */
final class Shredder {
    private final List<Leaf> leaves = new ArrayList<>();

    /**
     * The entries of one column chunk.
     *
     * @param values one for each entry, NULL unless it is defined down to the leaf
     * @param repetitions null if the leaf is in no list
     * @param definitions null if the column is flat, so that the NULLs tell
     */
    record Leaf(
            Field field,
            List<String> path,
            Vector values,
            int maxRepetition,
            int maxDefinition,
            int @Nullable [] repetitions,
            int @Nullable [] definitions) {}

    /** @param positions of each entry's value in the vector at this depth, or {@link Rows#NONE} if its path has ended above */
    private record Entries(
            int count, int[] positions, int[] repetitions, int[] definitions, int maxRepetition, int maxDefinition) {}

    private Shredder() {}

    static List<Leaf> leaves(Field column, Vector values) {
        if (!column.type().isNested()) {
            return List.of(new Leaf(column, List.of(column.name()), values, 0, 1, null, null));
        }
        int count = values.size();
        Shredder shredder = new Shredder();
        shredder.add(
                column.name(),
                column.type(),
                List.of(column.name()),
                values,
                optional(values, new Entries(count, Rows.ascending(count), new int[count], new int[count], 0, 0)));
        return shredder.leaves;
    }

    /** The elements of a column's schema, in depth-first order. */
    static List<SchemaElement> schemaOf(Field field, FieldRepetitionType repetition) {
        Type type = field.type();
        if (!type.isNested()) {
            return List.of(PlainEncoder.schemaOf(field).setRepetition_type(repetition));
        }
        SchemaElement group = new SchemaElement(field.name())
                .setRepetition_type(repetition)
                .setNum_children(type.fields().size());
        List<SchemaElement> elements = new ArrayList<>(List.of(group));
        List<Field> members = type.isMap() ? type.element().fields() : type.fields();
        if (!type.isStruct()) {
            group.setConverted_type(type.isMap() ? ConvertedType.MAP : ConvertedType.LIST)
                    .setLogicalType(type.isMap() ? LogicalType.MAP(new MapType()) : LogicalType.LIST(new ListType()));
            elements.add(new SchemaElement(repeatedName(type))
                    .setRepetition_type(FieldRepetitionType.REPEATED)
                    .setNum_children(members.size()));
        }
        for (int index = 0; index < members.size(); index++) {
            elements.addAll(schemaOf(
                    members.get(index),
                    type.isMap() && index == 0 ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL));
        }
        return elements;
    }

    private static String repeatedName(Type type) {
        return type.isMap() ? "key_value" : "list";
    }

    private void add(String column, Type type, List<String> path, Vector values, Entries entries) {
        if (!type.isNested()) {
            leaves.add(new Leaf(
                    new Field(column, type),
                    path,
                    Vectors.gatherOrNull(type, values, entries.positions(), entries.count(), Scratch.HEAP),
                    entries.maxRepetition(),
                    entries.maxDefinition(),
                    entries.maxRepetition() == 0 ? null : entries.repetitions(),
                    entries.definitions()));
            return;
        }
        ListVector lists = type.isStruct() ? null : ListVector.of(type, values, Scratch.HEAP);
        Type group = type.isMap() ? type.element() : type;
        List<Vector> members = lists == null
                ? StructVector.of(type, values, Scratch.HEAP).fields()
                : type.isMap()
                        ? StructVector.of(group, lists.elements(), Scratch.HEAP).fields()
                        : List.of(lists.elements());
        Entries inner = lists == null ? entries : repeated(lists, entries);
        for (int index = 0; index < members.size(); index++) {
            List<String> longer = new ArrayList<>(path);
            longer.addAll(lists == null ? List.of() : List.of(repeatedName(type)));
            longer.add(group.fields().get(index).name());
            add(
                    column,
                    group.field(index),
                    longer,
                    members.get(index),
                    type.isMap() && index == 0 ? inner : optional(members.get(index), inner));
        }
    }

    private static Entries optional(Vector values, Entries entries) {
        int[] positions = new int[entries.count()];
        int[] definitions = new int[entries.count()];
        for (int entry = 0; entry < entries.count(); entry++) {
            int position = entries.positions()[entry];
            boolean isDefined = position != Rows.NONE && !values.isNull(position);
            positions[entry] = isDefined ? position : Rows.NONE;
            definitions[entry] = entries.definitions()[entry] + (isDefined ? 1 : 0);
        }
        return new Entries(
                entries.count(),
                positions,
                entries.repetitions(),
                definitions,
                entries.maxRepetition(),
                entries.maxDefinition() + 1);
    }

    /** An entry for each element, and one for a list that has none. */
    private static Entries repeated(ListVector lists, Entries entries) {
        IntUnaryOperator lengthOf =
                entry -> entries.positions()[entry] == Rows.NONE ? 0 : lists.length(entries.positions()[entry]);
        int count = Capacity.checked(IntStream.range(0, entries.count())
                .mapToLong(entry -> Math.max(1, lengthOf.applyAsInt(entry)))
                .sum());
        Entries inner = new Entries(
                count,
                new int[count],
                new int[count],
                new int[count],
                entries.maxRepetition() + 1,
                entries.maxDefinition() + 1);
        int next = 0;
        for (int entry = 0; entry < entries.count(); entry++) {
            int length = lengthOf.applyAsInt(entry);
            for (int offset = 0; offset < Math.max(1, length); offset++, next++) {
                inner.positions()[next] = length == 0 ? Rows.NONE : lists.starts()[entries.positions()[entry]] + offset;
                inner.repetitions()[next] = offset == 0 ? entries.repetitions()[entry] : inner.maxRepetition();
                inner.definitions()[next] = entries.definitions()[entry] + (length == 0 ? 0 : 1);
            }
        }
        return inner;
    }
}
