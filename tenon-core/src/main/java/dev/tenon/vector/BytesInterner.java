package dev.tenon.vector;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that assigns dense ids to distinct strings, in order of arrival, and keeps a copy of each. One thread at
 * a time may add; many may call {@link #find}.
 *
 * <p>A slot is 32 bits of the string's hash above its number plus one, or 0 when free. Those hash bits also choose the
 * slot, so growing reads no string.
 */
public final class BytesInterner implements Serializable {
    public static final int ABSENT = -1;

    private static final long serialVersionUID = 1L;

    private static final int INITIAL_SLOTS = 32;
    private static final int[] NO_ENTRIES = {};

    /** Allocating cache slots for this many dictionary entries costs about as much as one lookup. */
    private static final int ENTRIES_PER_ROW = 32;

    /** A larger table is not likely to be in a core's own cache. */
    private static final int MAX_CACHED_SLOTS = 1 << 15;

    private long[] slots = new long[INITIAL_SLOTS];
    private byte[] data = new byte[INITIAL_SLOTS];
    private int[] starts = new int[INITIAL_SLOTS];
    private int[] ends = new int[INITIAL_SLOTS];
    private int size;
    private int dataLength;

    private transient @Nullable BytesVector lastDictionary;
    /** Caches the id plus one of each entry of {@link #lastDictionary}; 0 until a row has used the entry. */
    private int[] numberOfEntry = NO_ENTRIES;

    /** The rows seen so far that use {@link #lastDictionary}. */
    private long rowsSeen;
    /** Only keeps the compiler from dropping the loads of {@link #prefetch}. */
    @SuppressWarnings("unused")
    private long prefetched;

    public int size() {
        return size;
    }

    /** The total length of the distinct strings. */
    public int stringBytes() {
        return dataLength;
    }

    /** The string's number, or {@link #ABSENT}. */
    public int find(byte[] bytes, int start, int end) {
        return (int) slots[slotOf((int) Hashing.bytes(bytes, start, end), bytes, start, end)] - 1;
    }

    public int intern(byte[] bytes, int start, int end) {
        return intern((int) Hashing.bytes(bytes, start, end), bytes, start, end);
    }

    private int intern(int hash, byte[] bytes, int start, int end) {
        int slot = slotOf(hash, bytes, start, end);
        return slots[slot] != 0 ? (int) slots[slot] - 1 : add(slot, hash, bytes, start, end);
    }

    /** Writes the number of each row's string, looking at a dictionary's entry only once. NULL flags are ignored. */
    public void internAll(Vector strings, int[] numbers) {
        if (strings instanceof DictionaryVector coded) {
            internCoded(coded, numbers);
        } else {
            internPlain(BytesVector.of(strings, Scratch.HEAP), numbers);
        }
    }

    /** Drops all strings and keeps the arrays, which invalidates every {@link #snapshot}. */
    public void clear() {
        Arrays.fill(slots, 0);
        size = 0;
        dataLength = 0;
        lastDictionary = null;
    }

    /** The strings so far, by number. Later additions leave it as it is, so it can serve as a dictionary. */
    public BytesVector snapshot() {
        return new BytesVector(size, data, starts, ends, null);
    }

    public long retainedBytes() {
        return (long) Long.BYTES * slots.length
                + (long) Integer.BYTES * numberOfEntry.length
                + snapshot().retainedBytes();
    }

    private void internPlain(BytesVector strings, int[] numbers) {
        byte[] bytes = strings.data();
        for (int row = 0; row < strings.size(); row++) {
            numbers[row] = (int) Hashing.bytes(bytes, strings.starts()[row], strings.ends()[row]);
        }
        if (slots.length > MAX_CACHED_SLOTS) {
            prefetch(numbers, strings.size());
        }
        for (int row = 0; row < strings.size(); row++) {
            numbers[row] = intern(numbers[row], bytes, strings.starts()[row], strings.ends()[row]);
        }
    }

    /** Loads the slots of these hashes in a loop without branches, whose cache misses overlap. Java has no instruction for it. */
    private void prefetch(int[] hashes, int count) {
        long[] table = slots;
        long sum = 0;
        for (int row = 0; row < count; row++) {
            sum += table[hashes[row] & (table.length - 1)];
        }
        prefetched = sum;
    }

    private void internCoded(DictionaryVector coded, int[] numbers) {
        BytesVector dictionary = coded.dictionary();
        if (dictionary.size() == 1) {
            // A constant. It must not evict the cache of a dictionary whose batches alternate with it.
            Arrays.fill(
                    numbers,
                    0,
                    coded.size(),
                    intern(dictionary.data(), dictionary.starts()[0], dictionary.ends()[0]));
            return;
        } else if (!dictionary.equals(lastDictionary)) {
            lastDictionary = dictionary;
            numberOfEntry = NO_ENTRIES;
            rowsSeen = 0;
        }
        rowsSeen += coded.size();
        if (numberOfEntry.length == 0 && rowsSeen * ENTRIES_PER_ROW < dictionary.size()) {
            internPlain(BytesVector.of(coded, Scratch.HEAP), numbers);
            return;
        } else if (numberOfEntry.length == 0) {
            numberOfEntry = new int[dictionary.size()];
        }
        int[] known = numberOfEntry;
        int[] ids = coded.ids();
        int count = coded.size();
        int unknown = 0;
        for (int row = 0; row < count; row++) {
            int number = known[ids[row]] - 1;
            numbers[row] = number;
            unknown |= number;
        }
        for (int row = 0; unknown < 0 && row < count; row++) {
            int id = ids[row];
            if (known[id] == 0) {
                known[id] = intern(
                                dictionary.data(),
                                dictionary.starts()[id],
                                dictionary.ends()[id])
                        + 1;
            }
            numbers[row] = known[id] - 1;
        }
    }

    /** The slot that holds the string, or else the free one where it belongs. */
    private int slotOf(int hash, byte[] bytes, int start, int end) {
        int mask = slots.length - 1;
        for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots[slot];
            int number = (int) entry - 1;
            if (entry == 0
                    || ((int) (entry >>> Integer.SIZE) == hash
                            && Bytes.equal(data, starts[number], ends[number], bytes, start, end))) {
                return slot;
            }
        }
    }

    private int add(int slot, int hash, byte[] bytes, int start, int end) {
        int length = end - start;
        if ((long) dataLength + length > data.length) {
            data = Arrays.copyOf(data, Capacity.grown(data.length, (long) dataLength + length));
        }
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, Capacity.grown(size, size + 1L));
            ends = Arrays.copyOf(ends, starts.length);
        }
        System.arraycopy(bytes, start, data, dataLength, length);
        starts[size] = dataLength;
        dataLength += length;
        ends[size] = dataLength;
        size++;
        slots[slot] = ((long) hash << Integer.SIZE) | size;
        if (2L * size > slots.length) {
            doubleSlots();
        }
        return size - 1;
    }

    private void doubleSlots() {
        long[] larger = new long[Capacity.checked(2L * slots.length)];
        int mask = larger.length - 1;
        for (long entry : slots) {
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) & mask;
                while (larger[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                larger[slot] = entry;
            }
        }
        slots = larger;
    }
}
