package dev.tenon.cluster;

import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.QueryProfile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Sums the counters that the tasks of one query report into its profile. */
final class StageCounters {
    private final QueryProfile profile = new QueryProfile();
    private final Set<Integer> onDriver = new HashSet<>();

    QueryProfile profile() {
        return profile;
    }

    boolean ranOnDriver(int stage) {
        return onDriver.contains(stage);
    }

    /** Adds the counters of all tasks of a stage to the query profile. */
    void add(Stage stage, List<TaskReport> reports, boolean wasOnDriver) {
        List<PhysicalPlan> nodes = PhysicalPlans.nodes(stage.fragment().input());
        OperatorProfile fragmentProfile = profile.of(stage.fragment());
        for (int task = 0; task < reports.size(); task++) {
            TaskReport report = reports.get(task);
            long operatorNanos = 0;
            for (int position = 0; position < nodes.size(); position++) {
                operatorNanos +=
                        add(nodes.get(position), task, report.counters().get(position));
            }
            fragmentProfile.addShare(task, report.rowsRead(), report.nanoseconds());
            fragmentProfile.add(Counter.TIME, Math.max(0, report.nanoseconds() - operatorNanos));
        }
        fragmentProfile.add(
                Counter.OUTPUT_ROWS,
                reports.stream().mapToLong(TaskReport::outputRows).sum());
        addMaxAndMedian(
                fragmentProfile, reports, TaskReport::rowsRead, Counter.LARGEST_TASK_ROWS, Counter.MEDIAN_TASK_ROWS);
        addMaxAndMedian(fragmentProfile, reports, TaskReport::nanoseconds, Counter.LONGEST_TASK, Counter.MEDIAN_TASK);
        if (wasOnDriver) {
            onDriver.add(stage.number());
        }
    }

    /** Adds one task's counters for one operator, and returns the operator's time in nanoseconds. */
    private long add(PhysicalPlan node, int task, OperatorProfile.Totals totals) {
        Map<Counter, Long> counters = totals.counters();
        long nanoseconds = counters.getOrDefault(Counter.TIME, 0L);
        profile.of(node).add(totals);
        profile.of(node)
                .addShare(
                        task,
                        counters.getOrDefault(Counter.ROWS_READ, counters.getOrDefault(Counter.OUTPUT_ROWS, 0L)),
                        nanoseconds);
        return nanoseconds;
    }

    private static void addMaxAndMedian(
            OperatorProfile fragmentProfile,
            List<TaskReport> reports,
            ToLongFunction<TaskReport> metric,
            Counter largest,
            Counter median) {
        long[] sorted = reports.stream().mapToLong(metric).sorted().toArray();
        fragmentProfile.add(largest, sorted[sorted.length - 1]);
        fragmentProfile.add(median, (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2);
    }
}
