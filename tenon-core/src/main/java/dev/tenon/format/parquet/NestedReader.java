package dev.tenon.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.tenon.memory.Reservation;
import dev.tenon.type.Subfields;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads a list, map or struct column. It reads the leaves that are used, and takes the lengths of the lists and the NULLs above them from
 * the levels of the first leaf beneath each.
 */
final class NestedReader implements FieldReader {
    /** A window of more entries than this in one page is cut short. */
    private static final int MAX_WINDOW_ENTRIES = Batch.TARGET_BYTES / 16;

    private final Node root;
    private final List<LeafReader> leaves = new ArrayList<>();

    /**
     * A column or a member of one.
     *
     * @param elementLevel the definition level from which an entry is an element of the innermost list around it; else 0
     * @param members those that are read, by their positions
     * @param first the reader of the first leaf that is read beneath it
     */
    private record Node(ParquetColumn column, int elementLevel, Map<Integer, Node> members, LeafReader first) {
        Node element() {
            return requireNonNull(members.get(0));
        }
    }

    NestedReader(ParquetColumn column, Subfields used, PageFetcher fetcher, Reservation memory) {
        this.root = node(column, 0, used, fetcher, memory);
    }

    /** Whether reading these parts of a column would meet a member that cannot be read. */
    static boolean needsUnreadable(ParquetColumn column, Subfields used) {
        return column.unsupportedKind() != null
                && (column.members().isEmpty()
                        || usedMembers(column, used).entrySet().stream()
                                .anyMatch(member ->
                                        needsUnreadable(column.members().get(member.getKey()), member.getValue())));
    }

    /** A struct of which no field is used still needs one leaf. A map is read whole. */
    private static Map<Integer, Subfields> usedMembers(ParquetColumn column, Subfields used) {
        Type type = column.field().type();
        Map<Integer, Subfields> members = new TreeMap<>();
        for (int index = 0; index < column.members().size(); index++) {
            Subfields within = type.isStruct()
                    ? used.within(type.fields().get(index).name())
                    : type.isMap() ? Subfields.ALL : used;
            if (within != null) {
                members.put(index, within);
            }
        }
        return members.isEmpty() ? Map.of(0, Subfields.NONE) : members;
    }

    private Node node(ParquetColumn column, int elementLevel, Subfields used, PageFetcher fetcher, Reservation memory) {
        int firstLeaf = leaves.size();
        Map<Integer, Node> members = new TreeMap<>();
        if (column.members().isEmpty()) {
            leaves.add(new LeafReader(column, elementLevel, fetcher, memory));
        } else {
            int ofMembers = column.field().type().isStruct() ? elementLevel : column.level() + 1;
            usedMembers(column, used)
                    .forEach((index, within) ->
                            members.put(index, node(column.members().get(index), ofMembers, within, fetcher, memory)));
        }
        return new Node(column, elementLevel, members, leaves.get(firstLeaf));
    }

    @Override
    public void open(ColumnChunkInfo chunk, long rowCount) {
        open(root, chunk);
    }

    private static void open(Node node, ColumnChunkInfo chunk) {
        if (node.members().isEmpty()) {
            MalformedException.check(
                    Decompression.supports(chunk.codec()),
                    "a field has the compression " + chunk.codec() + ", which is not supported");
            node.first().open(chunk);
        }
        node.members().forEach((index, member) -> open(member, chunk.members().get(index)));
    }

    @Override
    public long windowEnd(long start, long end) {
        return root.first().windowEnd(start, end, MAX_WINDOW_ENTRIES);
    }

    @Override
    public Vector read(long windowStart, int[] rows, int count, Scratch scratch) {
        return read(root, windowStart, rows, count, scratch);
    }

    private static Vector read(Node node, long windowStart, int[] rows, int count, Scratch scratch) {
        Type type = node.column().field().type();
        if (!type.isNested()) {
            return node.first().read(windowStart, rows, count, scratch);
        } else if (!type.isStruct()) {
            return lists(node, read(node.element(), windowStart, rows, count, scratch), scratch);
        }
        Vector[] fields = new Vector[type.fields().size()];
        node.members().forEach((index, member) -> fields[index] = read(member, windowStart, rows, count, scratch));
        return structs(node, fields, scratch);
    }

    private static Vector lists(Node node, Vector elements, Scratch scratch) {
        LeafReader leaf = node.first();
        int[] repetitions = leaf.repetitions();
        int[] definitions = leaf.definitions();
        int repetition = node.column().repetition();
        int level = node.column().level();
        int[] starts = scratch.ints(leaf.size() + 1);
        boolean[] nulls = scratch.booleans(leaf.size() + 1);
        int count = 0;
        int found = 0;
        for (int entry = 0; entry < leaf.size(); entry++) {
            starts[count] = found;
            nulls[count] = definitions[entry] < level;
            count += repetitions[entry] <= repetition && definitions[entry] >= node.elementLevel() ? 1 : 0;
            found += repetitions[entry] <= repetition + 1 && definitions[entry] > level ? 1 : 0;
        }
        starts[count] = found;
        MalformedException.check(found == elements.size(), "its levels contradict each other");
        int[] ends = scratch.ints(count);
        System.arraycopy(starts, 1, ends, 0, count);
        return new ListVector(
                node.column().field().type(),
                count,
                starts,
                ends,
                elements,
                Nulls.count(nulls, count) == 0 ? null : nulls);
    }

    /** The fields that were not read are null in the array, and become NULL. */
    private static Vector structs(Node node, Vector[] fields, Scratch scratch) {
        LeafReader leaf = node.first();
        int[] repetitions = leaf.repetitions();
        int[] definitions = leaf.definitions();
        int repetition = node.column().repetition();
        int level = node.column().level();
        boolean[] nulls = scratch.booleans(leaf.size() + 1);
        int count = 0;
        for (int entry = 0; entry < leaf.size(); entry++) {
            nulls[count] = definitions[entry] < level;
            count += repetitions[entry] <= repetition && definitions[entry] >= node.elementLevel() ? 1 : 0;
        }
        Type type = node.column().field().type();
        for (int index = 0; index < fields.length; index++) {
            if (!node.members().containsKey(index)) {
                fields[index] = Vectors.repeat(type.field(index), null, count, scratch);
            }
            MalformedException.check(fields[index].size() == count, "the fields of a struct differ in their levels");
        }
        return new StructVector(type, count, List.of(fields), Nulls.count(nulls, count) == 0 ? null : nulls);
    }

    @Override
    public long pagesRead() {
        return leaves.stream().mapToLong(leaf -> leaf.pages().pagesRead()).sum();
    }

    @Override
    public void recycle() {
        leaves.forEach(leaf -> leaf.pages().recycle());
    }

    @Override
    public void close() {
        leaves.forEach(LeafReader::close);
    }
}
