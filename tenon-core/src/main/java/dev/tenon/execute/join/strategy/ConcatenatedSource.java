package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Source;
import dev.tenon.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The morsels of several sources, one source after another. */
final class ConcatenatedSource implements Source {
    private final List<Source> sources;

    /** The number of each source's first morsel, and then the number of morsels. */
    private final int[] starts;

    ConcatenatedSource(List<Source> sources) {
        this.sources = sources;
        this.starts = new int[sources.size() + 1];
    }

    @Override
    public int morselCount() {
        for (int source = 0; source < sources.size(); source++) {
            starts[source + 1] = starts[source] + sources.get(source).morselCount();
        }
        return starts[sources.size()];
    }

    @Override
    public Reader newReader() {
        return new Reader() {
            private int current;
            private @Nullable Reader reader;

            @Override
            public void open(int morsel) {
                int source = 0;
                while (starts[source + 1] <= morsel) {
                    source++;
                }
                if (reader == null || source != current) {
                    close();
                    current = source;
                    reader = sources.get(source).newReader();
                }
                reader.open(morsel - starts[source]);
            }

            @Override
            public @Nullable Batch next() {
                return requireNonNull(reader).next();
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
        };
    }
}
