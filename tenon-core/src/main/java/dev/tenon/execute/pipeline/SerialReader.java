package dev.tenon.execute.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Concatenates all morsels of several sources into one morsel, which is already open. */
public final class SerialReader implements Source.Reader {
    private final Iterator<Source> sources;
    private Source.@Nullable Reader reader;
    private int morsels;
    private int nextMorsel;

    public SerialReader(List<Source> sources) {
        this.sources = sources.iterator();
    }

    @Override
    public void open(int morsel) {
        throw new IllegalStateException("A serial reader opens its own morsels");
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = reader == null ? null : reader.next();
        if (batch != null) {
            return batch;
        }
        while (nextMorsel == morsels) {
            close();
            if (!sources.hasNext()) {
                return null;
            }
            Source source = sources.next();
            morsels = source.morselCount();
            nextMorsel = 0;
            reader = morsels == 0 ? null : source.newReader();
        }
        requireNonNull(reader).open(nextMorsel++);
        return Batch.EMPTY;
    }

    @Override
    public void detach() {
        if (reader != null) {
            reader.detach();
        }
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
