package dev.tenon.function.scalar;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Encodes a value behind its normalized sort keys in one BLOB, called an entry, which compares as the keys do. Ordered
 * aggregates take entries as input, so that their states can be merged in any order: {@code arg_min(x, k)} is the value
 * of {@code min(entry(x, k))}.
 *
 * <pre>keys  value  length of the value  length of the keys</pre>
 *
 * <p>The key encoding is prefix-free. The trailing lengths let concatenated entries be split again from the end.
 */
public final class SortKeyEncoding {
    /**
     * The function that builds an entry from a value, a string with one {@link #direction} per key, and the keys. A
     * NULL value gives NULL.
     */
    public static final String ENTRY = "sort_entry";

    /** The function that extracts the value from an entry. Its second argument is a NULL of the value's type. */
    public static final String VALUE = "value_of_entry";

    private static final int TRAILER_BYTES = 2 * Integer.BYTES;
    private static final int DESCENDING = 1;
    private static final int NULLS_FIRST = 2;

    private SortKeyEncoding() {}

    public static char direction(boolean descending, boolean nullsFirst) {
        return (char) ('0' + (descending ? DESCENDING : 0) + (nullsFirst ? NULLS_FIRST : 0));
    }

    /** The two internal functions, which only the binder calls. */
    public static List<FunctionDefinition> definitions() {
        return List.of(
                FunctionDefinition.define(ENTRY + "(value, directions, key, ...)", "")
                        .handlingNulls()
                        .generic(
                                operands -> new Signature(types(operands), Type.BLOB, false),
                                site -> arguments -> entries(site, arguments)),
                FunctionDefinition.define(VALUE + "(entry, type)", "")
                        .handlingNulls()
                        .generic(
                                operands -> new Signature(
                                        types(operands), operands.get(1).type(), false),
                                site -> arguments -> values(site.result(), arguments.bytes(0), arguments.scratch())));
    }

    /** Splits the concatenated entries of one row, and sorts them stably by their keys. */
    public static BytesVector sorted(BytesVector lists, int row) {
        byte[] data = lists.data();
        List<Integer> ends = new ArrayList<>();
        for (int end = lists.ends()[row]; end > lists.starts()[row]; end = start(data, end)) {
            ends.add(end);
        }
        Collections.reverse(ends);
        ends.sort((one, other) -> Arrays.compareUnsigned(
                data, start(data, one), valueStart(data, one), data, start(data, other), valueStart(data, other)));
        return new BytesVector(
                ends.size(),
                data,
                ends.stream().mapToInt(end -> start(data, end)).toArray(),
                ends.stream().mapToInt(Integer::intValue).toArray(),
                null);
    }

    /** Extracts the values of entries. String values borrow the entries' bytes. */
    public static Vector values(Type type, BytesVector entries, Scratch scratch) {
        int count = entries.size();
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        for (int row = 0; row < count; row++) {
            // A function is also evaluated over a whole dictionary, in which a NULL has left an empty string.
            nulls[row] = entries.isNull(row) || entries.length(row) == 0;
            starts[row] = nulls[row] ? 0 : valueStart(entries.data(), entries.ends()[row]);
            ends[row] = nulls[row] ? 0 : entries.ends()[row] - TRAILER_BYTES;
        }
        BytesVector values = new BytesVector(count, entries.data(), starts, ends, nulls);
        return switch (type.storage()) {
            case BYTES -> values;
            case LONG -> new LongVector(count, words(values, 0), nulls);
            case DOUBLE ->
                new DoubleVector(
                        count,
                        LongStream.of(words(values, 0))
                                .mapToDouble(Double::longBitsToDouble)
                                .toArray(),
                        nulls);
            case WIDE -> new WideVector(count, words(values, 0), words(values, Long.BYTES), nulls);
        };
    }

    private static long[] words(BytesVector values, int offset) {
        long[] words = new long[values.size()];
        Arrays.setAll(
                words, row -> values.isNull(row) ? 0 : Bytes.getLong(values.data(), values.starts()[row] + offset));
        return words;
    }

    private static int valueStart(byte[] data, int end) {
        return end - TRAILER_BYTES - Bytes.getInt(data, end - TRAILER_BYTES);
    }

    private static int start(byte[] data, int end) {
        return valueStart(data, end) - Bytes.getInt(data, end - Integer.BYTES);
    }

    private static List<Type> types(List<Operand> operands) {
        return operands.stream().map(Operand::type).toList();
    }

    private static Vector entries(CallSite site, Arguments arguments) {
        Scratch scratch = arguments.scratch();
        String directions = (String) requireNonNull(site.constant(1));
        Vector values = plain(site.parameter(0), arguments.vector(0), scratch);
        Vector[] keys = new Vector[directions.length()];
        Arrays.setAll(
                keys,
                key -> plain(
                        site.parameter(key + 2),
                        Keys.canonical(site.parameter(key + 2), arguments.vector(key + 2), scratch),
                        scratch));
        TextBuilder entries = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            if (!values.isNull(row)) {
                int start = entries.length();
                for (int key = 0; key < keys.length; key++) {
                    writeKey(keys[key], row, directions.charAt(key), entries);
                }
                int keyLength = entries.length() - start;
                writeValue(values, row, entries);
                entries.appendWord(entries.length() - start - keyLength, Integer.BYTES);
                entries.appendWord(keyLength, Integer.BYTES);
            }
            entries.endRow();
        }
        return entries.build(values.nulls());
    }

    /** Converts a vector to the most general form of its type: no dictionary, and no narrowing to 64 bits. */
    private static Vector plain(Type type, Vector vector, Scratch scratch) {
        return switch (type.storage()) {
            case BYTES -> BytesVector.of(vector, scratch);
            case WIDE -> WideVector.of(vector, scratch);
            case LONG, DOUBLE -> vector;
        };
    }

    /**
     * Writes a NULL marker and the key. A string is terminated by two zero bytes, and each zero byte within it is
     * followed by a one.
     */
    private static void writeKey(Vector key, int row, int direction, TextBuilder target) {
        long inversion = (direction & DESCENDING) == 0 ? 0 : -1;
        target.appendByte(key.isNull(row) == ((direction & NULLS_FIRST) != 0) ? 0 : 1);
        if (key.isNull(row)) {
            return;
        }
        if (key instanceof BytesVector strings) {
            for (int position = strings.starts()[row]; position < strings.ends()[row]; position++) {
                int next = strings.data()[position];
                target.appendWord((next == 0 ? 0x0100 : next) ^ inversion, next == 0 ? 2 : 1);
            }
            target.appendWord(inversion, 2);
        } else if (key instanceof WideVector wide) {
            target.appendWord(Long.reverseBytes(wide.high()[row] ^ Long.MIN_VALUE ^ inversion), Long.BYTES);
            target.appendWord(Long.reverseBytes(wide.low()[row] ^ inversion), Long.BYTES);
        } else {
            target.appendWord(
                    Long.reverseBytes(((LongVector) key).values()[row] ^ Long.MIN_VALUE ^ inversion), Long.BYTES);
        }
    }

    private static void writeValue(Vector values, int row, TextBuilder target) {
        if (values instanceof BytesVector strings) {
            target.append(strings, row);
        } else if (values instanceof WideVector wide) {
            target.appendWord(wide.high()[row], Long.BYTES);
            target.appendWord(wide.low()[row], Long.BYTES);
        } else {
            target.appendWord(
                    values instanceof DoubleVector doubles
                            ? Double.doubleToRawLongBits(doubles.values()[row])
                            : ((LongVector) values).values()[row],
                    Long.BYTES);
        }
    }
}
