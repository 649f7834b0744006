package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.BitSet;

/**
 * Says what a task may do that runs again because its node was lost, when readers may have had some of its output.
 *
 * @param inlineTasks those whose output the driver holds
 * @param repeatable whether a task is sure to put the same rows in each lane as before
 */
public record RetryPolicy(BitSet inlineTasks, boolean repeatable) implements Serializable {
    /** @throws OutputLostException if it does, and that cannot be made again */
    boolean needsOutputOf(int task) {
        if (!inlineTasks.get(task) && !repeatable) {
            throw new OutputLostException();
        }
        return !inlineTasks.get(task);
    }
}
