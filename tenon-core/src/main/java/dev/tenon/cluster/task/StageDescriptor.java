package dev.tenon.cluster.task;

import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.expression.Column;
import dev.tenon.function.Environment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.setting.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of one stage have in common. A node of its plan is known by its position in {@link PhysicalPlans#nodes}.
 *
 * @param filters the runtime filters from earlier stages, by their ids
 * @param broadcasts the feeds of the exchanges that go to every node
 * @param inlineBytes a task with no more output than this gives it to the driver
 */
public record StageDescriptor(
        PhysicalPlan plan,
        Routing routing,
        Settings settings,
        Environment environment,
        Map<Integer, BuildKeys> filters,
        Map<Integer, LeafInput.Exchange> broadcasts,
        FilterKeyRequest keys,
        long inlineBytes)
        implements Serializable {
    /** The columns from which the driver makes runtime filters, and the most rows for which a task sends their values. */
    public record FilterKeyRequest(List<Column> columns, long maxRows) implements Serializable {}
}
