package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalSort;
import java.util.List;

/**
 * Distributes sorts and limits. A top-N runs in each task and is merged in one; a full sort samples its input and
 * partitions it by range. The result is ordered because split groups, and the tasks made of them, stay in row order.
 */
record SortDistributor(StageBuilder stages) {
    /** Up to this limit, each task computes a partial top-N, and one task merges them. */
    private static final long MAX_TOP_ROWS = 1 << 17;
    /** If a limit has not found enough rows, it is run again on this many times the input. */
    private static final int GROWTH = 4;

    OpenFragment sort(PhysicalSort sort, OpenFragment input) {
        long wanted = wanted(sort.offset(), sort.count());
        if (input.isSingleGroup()) {
            return input.then(sort);
        } else if (wanted <= MAX_TOP_ROWS || sort.withTies()) {
            PhysicalSort partial = new PhysicalSort(
                    input.plan(),
                    sort.keys(),
                    0,
                    wanted,
                    sort.withTies(),
                    sort.runtimeFilters(),
                    partialRows(input, wanted));
            return stages.gather(input.then(partial)).then(sort.withRuntimeFilters(List.of()));
        }
        StageOutput sampled = stages.run(input, new Routing.Unpartitioned(sort.keys()));
        if (stages.sizing().tasksFor(sampled.rows()) == 1 || sampled.rows() == 0) {
            return sampled.gathered().then(sort);
        }
        Routing ranges = stages.runner()
                .chooseRanges(sampled.stage(), sort.keys(), stages.sizing().partitionCountFor(sampled.rows()));
        OpenFragment ranged = stages.run(sampled.inPlace(), ranges)
                .partitioned(Movement.Kind.BY_RANGE, Lists.map(sort.keys(), SortKey::column));
        OpenFragment sorted = ranged.then(new PhysicalSort(
                ranged.plan(), sort.keys(), 0, LogicalLimit.ALL, ranged.plan().rows()));
        return sort.offset() == 0 && sort.count() == LogicalLimit.ALL
                ? sorted
                : limit(new PhysicalLimit(sorted.plan(), sort.offset(), sort.count(), sort.rows()), sorted);
    }

    /** Reads only one round of tasks at first, since a limit is usually reached early in a large table. */
    OpenFragment limit(PhysicalLimit limit, OpenFragment input) {
        long wanted = wanted(limit.offset(), limit.count());
        if (input.isSingleGroup() || wanted == LogicalLimit.ALL) {
            return stages.gather(input).then(limit);
        }
        int all = input.groups().size();
        double round = TaskSizing.MAX_TASK_ROWS * stages.sizing().cluster().slots();
        for (long groupCount = (long) Math.ceil(all * Math.min(1, round / Math.max(1, input.weight())));
                ;
                groupCount *= GROWTH) {
            OpenFragment first = input.withGroups(input.groups().subList(0, (int) Math.min(all, groupCount)));
            StageOutput output = stages.run(
                    first.then(new PhysicalLimit(first.plan(), 0, wanted, partialRows(first, wanted))),
                    Routing.unpartitioned());
            if (output.rows() >= (double) wanted || groupCount >= all) {
                return output.gathered().then(limit);
            }
        }
    }

    /** Runs each attempt as a stage, whose count decides. EXPLAIN shows the first, which is expected to suffice. */
    OpenFragment restart(PhysicalRestart restart, Distributor distributor) {
        List<PhysicalPlan> inputs = restart.inputs();
        if (!distributor.isRunning()) {
            // The running distributor may ask for the estimates of any input.
            return Lists.map(inputs, distributor::distribute).get(0);
        }
        for (PhysicalPlan attempt : inputs.subList(0, inputs.size() - 1)) {
            StageOutput output = stages.run(distributor.distribute(attempt), Routing.unpartitioned());
            if (output.rows() >= (double) restart.minRows()) {
                return output.gathered();
            }
        }
        return distributor.distribute(inputs.get(inputs.size() - 1));
    }

    private double partialRows(OpenFragment input, long wanted) {
        return Math.min(input.plan().rows(), (double) wanted * stages.tasksFor(input));
    }

    private static long wanted(long offset, long count) {
        return offset + Math.min(count, LogicalLimit.ALL - offset);
    }
}
