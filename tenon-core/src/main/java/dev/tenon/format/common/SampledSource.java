package dev.tenon.format.common;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import org.jspecify.annotations.Nullable;

/** A table that keeps its sample for as long as it lives. A serialized copy draws its own. */
public abstract class SampledSource implements TableSource {
    private static final long serialVersionUID = 1L;

    private transient @Nullable TableSample sample;

    @Override
    public final synchronized TableSample sample() {
        if (sample == null) {
            sample = newSample();
        }
        return sample;
    }

    protected TableSample newSample() {
        return new TableSample(this);
    }
}
