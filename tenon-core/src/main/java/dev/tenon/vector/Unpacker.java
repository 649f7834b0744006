package dev.tenon.vector;

import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** Turns one level of {@link PackedValues} into columns. Strings and deeper values keep pointing at the packed bytes. */
final class Unpacker {
    /** The position of a value that is missing, because the struct around it is NULL. */
    private static final int ABSENT = -1;

    private final BytesVector packed;
    private final byte[] data;
    private final Scratch scratch;

    Unpacker(BytesVector packed, Scratch scratch) {
        this.packed = packed;
        this.data = packed.data();
        this.scratch = scratch;
    }

    ListVector lists(Type type) {
        int count = packed.size();
        int[] firsts = firstMembers();
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        IntList positions = new IntList(count, scratch);
        Type element = type.element();
        for (int row = 0; row < count; row++) {
            starts[row] = positions.size();
            for (int at = firsts[row]; at != ABSENT && data[at] != PackedValues.END; at = skip(element, at)) {
                positions.add(at);
            }
            ends[row] = positions.size();
        }
        return new ListVector(
                type, count, starts, ends, decode(element, positions.array(), positions.size()), packed.nulls());
    }

    StructVector structs(Type type) {
        int[] positions = firstMembers();
        List<Vector> fields = new ArrayList<>();
        for (int index = 0; index < type.fields().size(); index++) {
            if (index > 0) {
                skipAll(type.field(index - 1), positions);
            }
            fields.add(decode(type.field(index), positions, packed.size()));
        }
        return new StructVector(type, packed.size(), fields, packed.nulls());
    }

    Vector field(Type type, int index) {
        int[] positions = firstMembers();
        for (int earlier = 0; earlier < index; earlier++) {
            skipAll(type.field(earlier), positions);
        }
        return decode(type.field(index), positions, packed.size());
    }

    /** The position of each row's first element or field. A dictionary has an empty entry where its values had a NULL. */
    private int[] firstMembers() {
        int[] positions = scratch.ints(packed.size());
        for (int row = 0; row < packed.size(); row++) {
            positions[row] = packed.valueLength(row) <= 1 ? ABSENT : packed.starts()[row] + 1;
        }
        return positions;
    }

    private void skipAll(Type type, int[] positions) {
        for (int row = 0; row < packed.size(); row++) {
            positions[row] = positions[row] == ABSENT ? ABSENT : skip(type, positions[row]);
        }
    }

    /** The position after the value that starts at this one. */
    private int skip(Type type, int start) {
        byte tag = data[start];
        if (tag != PackedValues.START) {
            return start + 1 + (tag == PackedValues.NULL ? 0 : width(tag));
        }
        int at = start + 1;
        if (type.isStruct()) {
            for (int index = 0; index < type.fields().size(); index++) {
                at = skip(type.field(index), at);
            }
            return at;
        }
        if (type.isNested()) {
            Type element = type.element();
            while (data[at] != PackedValues.END) {
                at = skip(element, at);
            }
        } else {
            while (data[at] != PackedValues.END) {
                at++;
            }
        }
        return at + 1;
    }

    private static int width(byte tag) {
        return (tag < 0 ? tag : ~tag) & ~PackedValues.ZERO & 0xFF;
    }

    private Vector decode(Type type, int[] positions, int count) {
        boolean[] nulls = scratch.booleans(count);
        boolean anyNull = false;
        for (int i = 0; i < count; i++) {
            nulls[i] = positions[i] == ABSENT || data[positions[i]] == PackedValues.NULL;
            anyNull |= nulls[i];
        }
        Vector values = switch (type.storage()) {
            case LONG -> new LongVector(count, longs(positions, nulls, count), null);
            case DOUBLE ->
                Keys.fromCanonical(type, new LongVector(count, longs(positions, nulls, count), null), scratch);
            case WIDE -> wide(type, positions, nulls, count);
            case BYTES -> ranges(type, positions, nulls, count);
        };
        return anyNull ? values.withNulls(nulls) : values;
    }

    private long[] longs(int[] positions, boolean[] nulls, int count) {
        long[] values = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            int at = positions[i];
            values[i] = nulls[i] ? 0 : word(data[at], at + 1, width(data[at]));
        }
        return values;
    }

    private Vector wide(Type type, int[] positions, boolean[] nulls, int count) {
        long[] high = scratch.longs(count);
        long[] low = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            byte tag = nulls[i] ? (byte) PackedValues.ZERO : data[positions[i]];
            int highWidth = Math.max(0, width(tag) - Long.BYTES);
            high[i] = word(tag, positions[i] + 1, highWidth);
            low[i] = word(tag, positions[i] + 1 + highWidth, width(tag) - highWidth);
        }
        WideVector values = new WideVector(count, high, low, null);
        return type.kind() == TypeKind.INTERVAL ? values : values.narrowed();
    }

    /** So many bytes of a number, under the sign that its tag gives. */
    private long word(byte tag, int start, int bytes) {
        long word = tag < 0 ? 0 : -1;
        for (int at = start; at < start + bytes; at++) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(data[at]);
        }
        return word;
    }

    private BytesVector ranges(Type type, int[] positions, boolean[] nulls, int count) {
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        boolean escaped = false;
        for (int i = 0; i < count; i++) {
            if (nulls[i]) {
                starts[i] = 0;
                ends[i] = 0;
            } else if (type.isNested()) {
                starts[i] = positions[i];
                ends[i] = skip(type, positions[i]);
            } else {
                int at = positions[i] + 1;
                starts[i] = at;
                for (; data[at] != PackedValues.END; at++) {
                    escaped |= data[at] == PackedValues.ESCAPE;
                }
                ends[i] = at;
            }
        }
        BytesVector values = new BytesVector(count, data, starts, ends, null);
        return escaped ? unescaped(values) : values;
    }

    /** Overwrites the ranges of the strings. */
    private BytesVector unescaped(BytesVector strings) {
        byte[] plain = scratch.bytes(strings.totalLength());
        int length = 0;
        for (int row = 0; row < strings.size(); row++) {
            int at = strings.starts()[row];
            strings.starts()[row] = length;
            while (at < strings.ends()[row]) {
                byte next = data[at++];
                plain[length++] = next == PackedValues.ESCAPE ? (byte) (data[at++] - 1) : next;
            }
            strings.ends()[row] = length;
        }
        return new BytesVector(strings.size(), plain, strings.starts(), strings.ends(), null);
    }
}
