package dev.tenon.cluster;

import dev.tenon.cluster.plan.Repeatability;
import dev.tenon.cluster.plan.SplitGroup;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.FragmentTask;
import dev.tenon.cluster.task.MessageCodec;
import dev.tenon.cluster.task.RetryPolicy;
import dev.tenon.cluster.task.SerializedStage;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.plan.Lists;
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

/** Runs the tasks of one stage as a cluster job, or on the driver if the work takes less time than starting a job. */
final class StageLauncher {
    private static final double MAX_DRIVER_ROWS = 1 << 17;
    private static final long MAX_INLINE_BYTES_PER_TASK = 4L << 20;

    private final Coordinator coordinator;
    private final Stage stage;
    private final TaskInputFactory inputFactory;
    private @Nullable SerializedStage serialized;
    private List<Cluster.Task> tasks = List.of();

    StageLauncher(Coordinator coordinator, Stage stage, TaskInputFactory inputFactory) {
        this.coordinator = coordinator;
        this.stage = stage;
        this.inputFactory = inputFactory;
    }

    /**
     * Whether the stage is small enough to run on the driver. The driver scans tables only for an intermediate stage,
     * and only if {@code cluster_tasks} is not set.
     */
    boolean fitsDriver(boolean isIntermediate) {
        boolean mayReadTables =
                isIntermediate && coordinator.context().settings().get(Setting.CLUSTER_TASKS) == 0;
        return stage.tasks().size() == 1
                && stage.weight() <= MAX_DRIVER_ROWS
                && (mayReadTables || !inputFactory.readsTables())
                && inputFactory.inputStages().stream().allMatch(input -> input.shuffle() == null);
    }

    boolean hasUnrecoverableInput() {
        return inputFactory.inputStages().stream().anyMatch(CompletedTasks::unrecoverable);
    }

    /** Starts the stage's only task, which keeps up to {@code inlineBytes} of output for its report. */
    FragmentTask startOnDriver(long inlineBytes) {
        return coordinator.startOnDriver(
                inputFactory.descriptor(inlineBytes),
                inputFactory.input(stage.tasks().get(0), 0));
    }

    /** Runs the stage on the driver. Empty if its output turns out too large to keep inline. */
    Optional<CompletedTasks> tryOnDriver() {
        try (FragmentTask task = startOnDriver(coordinator.inlineBytes())) {
            if (task.next() != null) {
                return Optional.empty();
            }
            List<TaskReport> reports = List.of(task.report());
            coordinator.counters().add(stage, reports, true);
            return Optional.of(new CompletedTasks(stage, reports, null, false));
        }
    }

    CompletedTasks runAll() {
        CompletedTasks done = run(0, stage.tasks().size());
        coordinator.counters().add(stage, done.reports(), false);
        return done;
    }

    /**
     * Runs the tasks from {@code first} inclusive to {@code end} exclusive as one job. The first call serializes the
     * inputs of all tasks, so that an {@link InputTooLargeException} comes before the query has returned a row.
     */
    CompletedTasks run(int first, int end) {
        if (serialized == null) {
            int count = stage.tasks().size();
            tasks = IntStream.range(0, count).mapToObj(this::serializedTask).toList();
            long inlineBytes = Math.min(MAX_INLINE_BYTES_PER_TASK, coordinator.inlineBytes() / count);
            serialized = new SerializedStage(
                    UUID.randomUUID(), MessageCodec.write(inputFactory.descriptor(inlineBytes)), null);
        }
        Map<Integer, Cluster.Shuffle> shuffles = new HashMap<>();
        inputFactory
                .inputStages()
                .forEach(input -> Optional.ofNullable(input.shuffle())
                        .ifPresent(shuffle -> shuffles.put(input.stage().number(), shuffle)));
        Cluster.Shuffle shuffle = coordinator.submit(new Cluster.Job(
                description(),
                serialized,
                tasks.subList(first, end),
                stage.routing().partitionCount(),
                shuffles));
        List<TaskReport> reports =
                Lists.map(shuffle.takeReports(), report -> MessageCodec.read(report, TaskReport.class));
        BitSet inline = new BitSet();
        IntStream.range(0, reports.size())
                .filter(task -> reports.get(task).output().inline() != null)
                .forEach(task -> inline.set(first + task));
        boolean repeatable = isRepeatable(reports);
        shuffle.retryWith(serialized.withRetryPolicy(new RetryPolicy(inline, repeatable)));
        boolean allInline = inline.cardinality() == reports.size();
        return new CompletedTasks(
                stage, reports, allInline ? null : shuffle, !allInline && (!repeatable || hasUnrecoverableInput()));
    }

    private Cluster.Task serializedTask(int number) {
        SplitGroup task = stage.tasks().get(number);
        return new Cluster.Task(coordinator.memory().serialize(inputFactory.input(task, number)), task.location());
    }

    /** Whether a retry puts the same rows in each partition. It may not if the partition depends on row order. */
    private boolean isRepeatable(List<TaskReport> reports) {
        return Repeatability.isRepeatable(stage.fragment())
                && !stage.routing().dependsOnRowOrder()
                && reports.stream()
                        .allMatch(report -> report.output().saltedRows().isEmpty());
    }

    private String description() {
        List<String> tables = PhysicalPlans.nodes(stage.fragment(), PhysicalPlan.NamedLeaf.class).stream()
                .map(PhysicalPlan.NamedLeaf::alias)
                .distinct()
                .toList();
        return "Tenon stage " + (stage.number() + 1) + (tables.isEmpty() ? "" : " on " + String.join(", ", tables));
    }
}
