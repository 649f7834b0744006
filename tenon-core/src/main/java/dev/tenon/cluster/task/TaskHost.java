package dev.tenon.cluster.task;

import java.nio.file.Path;
import java.util.Iterator;

/** The services that a worker, or the driver, provides to a task. */
public interface TaskHost {
    /** The worker's name, unique in the cluster. */
    String worker();

    /** The number of tasks that the worker runs at once. */
    int cores();

    /** The memory that those tasks share. */
    long memoryBytes();

    Path spillFolder();

    /** Streams the blocks of a range. They are in order only if the range covers a single task. */
    Iterator<byte[]> read(ShuffleRange range);

    /** Registers an action that runs, on any thread, when the task is killed. */
    void onKill(Runnable action);
}
