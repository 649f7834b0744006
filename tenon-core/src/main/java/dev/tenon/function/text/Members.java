package dev.tenon.function.text;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.IntList;
import dev.tenon.vector.Scratch;

/** The members that have been found in the texts of lists or objects: the range of each value, and of its key if it has one. */
public final class Members {
    private final byte[] data;
    private final IntList starts;
    private final IntList ends;
    private final IntList keyStarts;
    private final IntList keyEnds;

    public Members(BytesVector texts, Scratch scratch) {
        data = texts.data();
        starts = new IntList(texts.size(), scratch);
        ends = new IntList(texts.size(), scratch);
        keyStarts = new IntList(texts.size(), scratch);
        keyEnds = new IntList(texts.size(), scratch);
    }

    public void add(int keyStart, int keyEnd, int start, int end) {
        keyStarts.add(keyStart);
        keyEnds.add(keyEnd);
        starts.add(start);
        ends.add(end);
    }

    public int size() {
        return starts.size();
    }

    public void truncate(int size) {
        starts.truncate(size);
        ends.truncate(size);
        keyStarts.truncate(size);
        keyEnds.truncate(size);
    }

    /** The values as they are written, with any quotes. */
    public BytesVector values() {
        return new BytesVector(size(), data, starts.array(), ends.array(), null);
    }

    /** The keys as they are written, with any quotes. */
    public BytesVector keys() {
        return new BytesVector(size(), data, keyStarts.array(), keyEnds.array(), null);
    }
}
