package dev.tenon.cluster;

import dev.tenon.cluster.plan.Repeatability;
import dev.tenon.cluster.plan.SplitGroup;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.RetryPolicy;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.cluster.task.Wire;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.setting.Setting;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the tasks of one stage: as a job of the cluster or, if there is less to do than starting one takes, on the driver. */
final class Launch {
    private static final double MAX_DRIVER_ROWS = 1 << 17;
    private static final long MAX_INLINE_BYTES_PER_TASK = 4L << 20;

    private final Coordinator coordinator;
    private final Stage stage;
    private final Payloads payloads;
    private @Nullable SerializedStage order;

    Launch(Coordinator coordinator, Stage stage, Payloads payloads) {
        this.coordinator = coordinator;
        this.stage = stage;
        this.payloads = payloads;
    }

    /** The driver reads a small table itself only for a stage that leads to others, and not if the tasks were counted out by hand. */
    boolean fitsDriver(boolean leadsToOthers) {
        boolean mayReadTables =
                leadsToOthers && coordinator.context().settings().get(Setting.CLUSTER_TASKS) == 0;
        return stage.tasks().size() == 1
                && stage.weight() <= MAX_DRIVER_ROWS
                && (mayReadTables || !payloads.readsTables())
                && payloads.inputs().stream().allMatch(input -> input.shuffle() == null);
    }

    boolean hasFragileInput() {
        return payloads.inputs().stream().anyMatch(Finished::fragile);
    }

    /** Its one task, which holds back so much output. */
    FragmentTask startOnDriver(long inlineBytes) {
        return coordinator.startOnDriver(
                payloads.code(inlineBytes), payloads.input(stage.tasks().get(0), 0));
    }

    /** Gives up if the output is too much for the driver to hold. */
    Optional<Finished> tryOnDriver() {
        try (FragmentTask task = startOnDriver(coordinator.inlineBytes())) {
            if (task.next() != null) {
                return Optional.empty();
            }
            List<TaskReport> reports = List.of(task.report());
            coordinator.count(stage, reports, true);
            return Optional.of(new Finished(stage, reports, null, false));
        }
    }

    Finished runAll() {
        Finished done = run(stage.tasks());
        coordinator.count(stage, done.reports(), false);
        return done;
    }

    /** Some of its tasks, as one job. */
    Finished run(List<SplitGroup> tasks) {
        if (order == null) {
            long inlineBytes = Math.min(MAX_INLINE_BYTES_PER_TASK, coordinator.inlineBytes() / tasks.size());
            order = new SerializedStage(UUID.randomUUID(), Wire.write(payloads.code(inlineBytes)), null);
        }
        List<Cluster.Task> inputs = IntStream.range(0, tasks.size())
                .mapToObj(number -> new Cluster.Task(
                        Wire.write(payloads.input(tasks.get(number), number)),
                        tasks.get(number).home()))
                .toList();
        Map<Integer, Cluster.Shuffle> shuffles = new HashMap<>();
        payloads.inputs()
                .forEach(input -> Optional.ofNullable(input.shuffle())
                        .ifPresent(shuffle -> shuffles.put(input.stage().number(), shuffle)));
        Cluster.Shuffle shuffle = coordinator.submit(
                new Cluster.Job(description(), order, inputs, stage.routing().lanes(), shuffles));
        List<TaskReport> reports = Lists.map(shuffle.reports(), report -> Wire.read(report, TaskReport.class));
        BitSet inline = new BitSet();
        IntStream.range(0, reports.size())
                .filter(task -> reports.get(task).lanes().inline() != null)
                .forEach(inline::set);
        boolean repeatable = isRepeatable(reports);
        shuffle.seal(order.sealed(new RetryPolicy(inline, repeatable)));
        boolean held = inline.cardinality() == reports.size();
        return new Finished(stage, reports, held ? null : shuffle, !held && (!repeatable || hasFragileInput()));
    }

    /** Where the order of the rows decides their lanes, a second run may deal them otherwise. */
    private boolean isRepeatable(List<TaskReport> reports) {
        return Repeatability.isRepeatable(stage.fragment())
                && !(stage.routing() instanceof Routing.InTurn || stage.routing() instanceof Routing.Pages)
                && reports.stream()
                        .allMatch(report -> report.lanes().saltedRows().isEmpty());
    }

    private String description() {
        List<String> tables = PhysicalPlans.nodes(stage.fragment(), PhysicalPlan.NamedLeaf.class).stream()
                .map(PhysicalPlan.NamedLeaf::alias)
                .distinct()
                .toList();
        return "Tenon stage " + (stage.number() + 1) + (tables.isEmpty() ? "" : " on " + String.join(", ", tables));
    }
}
