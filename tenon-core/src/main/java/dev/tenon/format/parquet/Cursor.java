package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;

/** A bounds-checked read position in a range of a byte array. */
final class Cursor {
    private final byte[] data;
    private final int end;
    private int position;

    Cursor(byte[] data, int start, int end) {
        this.data = data;
        this.position = start;
        this.end = end;
    }

    Cursor copy() {
        return new Cursor(data, position, end);
    }

    byte[] data() {
        return data;
    }

    int position() {
        return position;
    }

    int remaining() {
        return end - position;
    }

    /** Moves over {@code length} bytes and returns where they start. */
    int take(long length) {
        MalformedException.check(length >= 0 && length <= end - position, "a page ends before its values do");
        int start = position;
        position += (int) length;
        return start;
    }

    /** Moves over {@code length} bytes and returns a cursor of their own. */
    Cursor slice(int length) {
        int start = take(length);
        return new Cursor(data, start, start + length);
    }

    int readByte() {
        return Byte.toUnsignedInt(data[take(1)]);
    }

    int readInt() {
        return Bytes.getInt(data, take(Integer.BYTES));
    }

    /** Reads an unsigned LEB128 varint. */
    long readVarint() {
        return position < end && data[position] >= 0 ? data[position++] : readLongVarint();
    }

    private long readLongVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new MalformedException("a number has too many bytes");
    }

    long readZigzag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
