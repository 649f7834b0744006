package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalWindow;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Distributes aggregations, windows and DISTRIBUTE BY, which need all rows of a key in one task. Input that is already
 * partitioned on the keys is not shuffled again.
 *
 * <pre>
 * Aggregate          Final aggregate
 *   input      =>      Exchange by keys
 *                        Partial aggregate
 *                          input
 * </pre>
 */
record GroupingDistributor(StageBuilder stages, PartitionFunction function, ColumnFactory columns) {
    OpenFragment aggregate(PhysicalAggregate aggregate, OpenFragment input) {
        if (hasKeysInOneTask(input, aggregate.keys())
                || aggregate.aggregates().stream().anyMatch(PartialAggregates::handlesMoments)) {
            return bringKeysTogether(input, aggregate.keys()).then(aggregate);
        }
        PartialAggregates split = new PartialAggregates(aggregate.aggregates(), columns);
        double groups = Math.min(input.plan().rows(), aggregate.rows() * stages.tasksFor(input));
        OpenFragment partial =
                input.then(new PhysicalAggregate(input.plan(), aggregate.keys(), split.parts(), true, groups));
        OpenFragment moved = bringKeysTogether(partial, aggregate.keys());
        PhysicalAggregate merge =
                new PhysicalAggregate(moved.plan(), aggregate.keys(), split.merges(), aggregate.rows());
        Map<Column, Assignment> counts =
                split.counts().stream().collect(Collectors.toMap(Assignment::column, count -> count));
        return moved.then(merge)
                .then(new PhysicalProject(
                        merge,
                        Lists.map(aggregate.columns(), column -> counts.getOrDefault(column, Assignment.keep(column))),
                        aggregate.rows()));
    }

    OpenFragment window(PhysicalWindow window, OpenFragment input) {
        return bringKeysTogether(input, window.partition()).then(window);
    }

    OpenFragment distribute(List<Column> keys, OpenFragment input) {
        return input.isGroupedBy(keys) ? input.mergedByPartition() : shuffled(input, keys);
    }

    private static boolean hasKeysInOneTask(OpenFragment input, List<Column> keys) {
        return input.isSingleGroup() || input.isGroupedBy(keys);
    }

    private OpenFragment bringKeysTogether(OpenFragment input, List<Column> keys) {
        if (input.isSingleGroup()) {
            return input;
        }
        return keys.isEmpty() ? stages.gather(input) : distribute(keys, input);
    }

    private OpenFragment shuffled(OpenFragment input, List<Column> keys) {
        return stages.shuffle(input, Routing.ByKeys.plain(function, keys), List.of())
                .partitions();
    }
}
