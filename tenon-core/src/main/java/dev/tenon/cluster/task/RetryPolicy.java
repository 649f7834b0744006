package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.BitSet;

/**
 * Tells a task what to do when it is retried after its stage has finished, and readers may have consumed part of its
 * output.
 *
 * @param inlineTasks the tasks whose output the driver holds, which need not write it again
 * @param repeatable whether a retry is certain to put the same rows in each partition
 */
public record RetryPolicy(BitSet inlineTasks, boolean repeatable) implements Serializable {
    /**
     * Whether the task must write its output again.
     *
     * @throws OutputLostException if it must, and cannot reproduce it
     */
    boolean needsOutputOf(int task) {
        if (!inlineTasks.get(task) && !repeatable) {
            throw new OutputLostException();
        }
        return !inlineTasks.get(task);
    }
}
