package dev.tenon.cluster.task;

import java.nio.file.Path;
import java.util.Iterator;

/** What a node of the cluster does for a task. */
public interface TaskHost {
    /** Its name, which no other node has. */
    String worker();

    /** How many tasks it runs at once. */
    int cores();

    /** What all of them together may reserve. */
    long memoryBytes();

    Path spillFolder();

    /** The blocks, in order if they are one task's. */
    Iterator<byte[]> read(ShuffleRange range);

    /** Has the action run, on any thread, if the task is told to stop. */
    void onKill(Runnable action);
}
