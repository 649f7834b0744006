package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Packs each nested value into one string of bytes. Those compare as the values do: element by element, with NULL last and a list
 * before any longer one that it starts. So a nested key needs no code of its own in a join, a grouping or a sort.
 *
 * <pre>
 * NULL     FF
 * number   80 + n, or 7F - n if negative, then its n significant bytes, the highest first
 * string   01, its bytes with 00 as 01 01 and 01 as 01 02, then 00
 * list     01, its elements, then 00
 * struct   01, its fields
 * </pre>
 *
 * A double is the number that orders its bits. No file holds this format, so it may change. {@link Unpacker} reads it.
 */
public final class PackedValues {
    static final byte END = 0;
    static final byte START = 1;
    static final byte ESCAPE = 1;
    static final byte NULL = -1;
    static final int ZERO = 0x80;

    /** A tag and two words. */
    private static final int MAX_NUMBER_BYTES = 1 + 2 * Long.BYTES;

    private final Scratch scratch;
    private byte[] data;
    private int length;

    private PackedValues(long expectedBytes, Scratch scratch) {
        this.scratch = scratch;
        this.data = scratch.bytes(expectedBytes + MAX_NUMBER_BYTES);
    }

    static BytesVector pack(NestedVector values, Scratch scratch) {
        return pack(values.type(), values, false, scratch);
    }

    /** Packs values of any type as the elements of a list. A NULL is a value like any other. */
    public static BytesVector packElements(Type type, Vector values, Scratch scratch) {
        return pack(type, values, true, scratch);
    }

    /** Packed lists, from strings that each are a concatenation of {@linkplain #packElements elements}. */
    public static BytesVector listsOf(BytesVector elements, Scratch scratch) {
        PackedValues packer = new PackedValues(elements.stringBytes() + 2L * elements.size(), scratch);
        return packer.rows(elements.size(), elements.nulls(), row -> {
            packer.write(START);
            packer.copy(elements, row);
            packer.write(END);
        });
    }

    private static BytesVector pack(Type type, Vector values, boolean packsNulls, Scratch scratch) {
        PackedValues packer = new PackedValues(Arrays.stream(lengths(values)).sum(), scratch);
        return packer.rows(
                values.size(),
                packsNulls ? null : Nulls.copy(values.nulls(), values.size()),
                packer.writer(type, values));
    }

    /** For each row, about the length that it has when packed, or 0 if it is NULL. It reads no string. */
    static long[] lengths(Vector values) {
        long[] lengths = new long[values.size()];
        addLengths(values, lengths);
        Nulls.replace(lengths, values.nulls(), lengths.length, 0);
        return lengths;
    }

    private static void addLengths(Vector values, long[] lengths) {
        int size = values.size();
        if (values instanceof LongVector longs) {
            for (int row = 0; row < size; row++) {
                lengths[row] += 1 + width(longs.values()[row]);
            }
        } else if (values instanceof StructVector structs) {
            structs.fields().forEach(field -> addLengths(field, lengths));
            Arrays.setAll(lengths, row -> lengths[row] + 1);
        } else if (values instanceof ListVector lists) {
            long[] before = new long[lists.elements().size() + 1];
            addLengths(lists.elements(), before);
            long total = 0;
            for (int element = 0; element < before.length; element++) {
                total += before[element];
                before[element] = total - before[element];
            }
            for (int row = 0; row < size; row++) {
                lengths[row] += 2 + before[lists.end(row)] - before[lists.starts()[row]];
            }
        } else if (values instanceof DoubleVector || values instanceof WideVector) {
            int most = values instanceof WideVector ? MAX_NUMBER_BYTES : 1 + Long.BYTES;
            Arrays.setAll(lengths, row -> lengths[row] + most);
        } else {
            BytesVector strings = BytesVector.of(values, Scratch.HEAP);
            for (int row = 0; row < size; row++) {
                lengths[row] += 2 + strings.valueLength(row);
            }
        }
    }

    private BytesVector rows(int count, boolean @Nullable [] nulls, IntConsumer writer) {
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        for (int row = 0; row < count; row++) {
            starts[row] = length;
            if (nulls == null || !nulls[row]) {
                writer.accept(row);
            }
            ends[row] = length;
        }
        return new BytesVector(count, data, starts, ends, nulls);
    }

    private IntConsumer writer(Type type, Vector values) {
        IntConsumer present = writerOfPresent(type, values);
        boolean[] nulls = values.nulls();
        return nulls == null
                ? present
                : row -> {
                    if (nulls[row]) {
                        write(NULL);
                    } else {
                        present.accept(row);
                    }
                };
    }

    private IntConsumer writerOfPresent(Type type, Vector values) {
        if (values instanceof LongVector longs) {
            return row -> writeNumber(longs.values()[row]);
        } else if (values instanceof DoubleVector doubles) {
            return row -> {
                long bits = Double.doubleToLongBits(doubles.values()[row]);
                writeNumber(bits ^ ((bits >> 63) >>> 1));
            };
        } else if (values instanceof WideVector wide) {
            return row -> writeNumber(wide.high()[row], wide.low()[row]);
        } else if (values instanceof ListVector lists) {
            IntConsumer element = writer(type.element(), lists.elements());
            return row -> {
                write(START);
                for (int position = lists.starts()[row]; position < lists.ends()[row]; position++) {
                    element.accept(position);
                }
                write(END);
            };
        } else if (values instanceof StructVector structs) {
            IntConsumer[] fields = new IntConsumer[structs.fields().size()];
            Arrays.setAll(
                    fields, index -> writer(type.field(index), structs.fields().get(index)));
            return row -> {
                write(START);
                for (IntConsumer field : fields) {
                    field.accept(row);
                }
            };
        }
        BytesVector strings = BytesVector.of(values, scratch);
        return type.isNested() ? row -> copy(strings, row) : row -> writeString(strings, row);
    }

    /** The bytes of a number that its sign does not imply. */
    private static int width(long value) {
        return Long.BYTES - Long.numberOfLeadingZeros(value ^ (value >> 63)) / Byte.SIZE;
    }

    private void writeNumber(long value) {
        int width = width(value);
        reserve(1 + Long.BYTES);
        data[length++] = (byte) ((ZERO + width) ^ (value >> 63));
        writeLowest(value, width);
    }

    private void writeNumber(long high, long low) {
        long sign = high >> 63;
        int highWidth = width(high);
        int lowWidth = highWidth > 0 ? Long.BYTES : Long.BYTES - Long.numberOfLeadingZeros(low ^ sign) / Byte.SIZE;
        reserve(MAX_NUMBER_BYTES);
        data[length++] = (byte) ((ZERO + highWidth + lowWidth) ^ sign);
        writeLowest(high, highWidth);
        writeLowest(low, lowWidth);
    }

    private void writeLowest(long word, int bytes) {
        Bytes.putLong(data, length, Long.reverseBytes(word << (Byte.SIZE * (Long.BYTES - bytes))));
        length += bytes;
    }

    private void writeString(BytesVector strings, int row) {
        byte[] source = strings.data();
        int end = strings.ends()[row];
        reserve(2L + strings.length(row));
        data[length++] = START;
        for (int at = strings.starts()[row]; at < end; at++) {
            byte next = source[at];
            if ((next & ~ESCAPE) == 0) {
                reserve(2L + end - at);
                data[length++] = ESCAPE;
                next++;
            }
            data[length++] = next;
        }
        data[length++] = END;
    }

    /** A dictionary has an empty entry where its values had a NULL. */
    private void copy(BytesVector packed, int row) {
        if (packed.length(row) == 0) {
            write(NULL);
        }
        reserve(packed.length(row));
        System.arraycopy(packed.data(), packed.starts()[row], data, length, packed.length(row));
        length += packed.length(row);
    }

    private void write(byte tag) {
        reserve(1);
        data[length++] = tag;
    }

    private void reserve(long bytes) {
        if (bytes > data.length - length) {
            byte[] larger = scratch.bytes(Capacity.grown(data.length, length + bytes));
            System.arraycopy(data, 0, larger, 0, length);
            data = larger;
        }
    }
}
