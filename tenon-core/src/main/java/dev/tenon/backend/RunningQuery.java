package dev.tenon.backend;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A running plan. It runs only a little ahead of the one thread that reads it. */
public interface RunningQuery extends AutoCloseable {
    /** Waits for the next rows, which are the caller's to keep; null after the last. Throws the query's error. */
    @Nullable
    Batch next();

    /** If the query has been suspended and the next call of {@link #next} would resume it, the memory that it held; otherwise 0. */
    default long bytesToResume() {
        return 0;
    }

    /** Gives all remaining rows to the writer, in order, and counts them. The caller commits. */
    <P> long writeTo(TableWriter<P> writer);

    /** Roughly how much of the work is done, from 0 to 1. Any thread may ask. */
    double progress();

    ProfiledPlan profile();

    /** Stops the work and returns once its memory and files are freed. */
    @Override
    void close();
}
