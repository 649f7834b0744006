package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.physical.PhysicalFragment;
import java.util.List;

/**
 * A fragment that is ready to run.
 *
 * @param tasks the input of each task
 * @param rows the estimated output
 */
public record Stage(PhysicalFragment fragment, List<SplitGroup> tasks, Routing routing, double rows) {
    public int number() {
        return fragment.number();
    }

    /** The work of all its tasks, in rows. */
    public double weight() {
        return SplitGroup.weightOf(tasks);
    }
}
