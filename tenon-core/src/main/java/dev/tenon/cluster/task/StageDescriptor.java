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
 * What all tasks of one stage share. A plan node is identified by its position in {@link PhysicalPlans#nodes}.
 *
 * @param filters the runtime filters from earlier stages, by id
 * @param broadcasts the input of each broadcast exchange, by position
 * @param maxKeyBytes the most bytes of filter keys, or of sampled sort keys, in the report of one task
 * @param inlineBytes a task with at most this much output returns it in its report
 */
public record StageDescriptor(
        PhysicalPlan plan,
        Routing routing,
        Settings settings,
        Environment environment,
        Map<Integer, BuildKeys> filters,
        Map<Integer, LeafInput.Exchange> broadcasts,
        FilterKeyRequest keys,
        long maxKeyBytes,
        long inlineBytes)
        implements Serializable {
    /** The build key columns for runtime filters. A task with more than {@code maxRows} reports only their ranges. */
    public record FilterKeyRequest(List<Column> columns, long maxRows) implements Serializable {}
}
