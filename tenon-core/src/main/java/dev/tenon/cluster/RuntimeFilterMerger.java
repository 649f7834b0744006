package dev.tenon.cluster;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.task.StageDescriptor;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.scan.BuildKeyReader;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.spill.BatchCodec;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.LongRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the runtime filters of one query on the driver, each from the build keys that all tasks of a stage report. */
final class RuntimeFilterMerger {
    /** The most keys that the driver accepts from one stage. With more, a filter is only their minimum and maximum. */
    private static final long MAX_KEYS = 1 << 25;
    /** The least quota of a task, since one task may hold most of a small build side. */
    private static final long MIN_KEYS_PER_TASK = 1 << 14;

    private final Map<Integer, List<FilterConsumer>> consumers = new HashMap<>();
    private final Map<Integer, BuildKeys> published = new HashMap<>();
    private final List<Reservation> reservations = new ArrayList<>();
    private final OperatorContext context;

    private record FilterConsumer(PhysicalPlan node, RuntimeFilter use) {}

    RuntimeFilterMerger(PhysicalPlan plan, OperatorContext context) {
        this.context = context;
        for (PhysicalPlan node : PhysicalPlans.nodes(plan)) {
            PhysicalPlans.filtersUsed(node)
                    .forEach(filter -> consumers
                            .computeIfAbsent(filter.id(), unused -> new ArrayList<>())
                            .add(new FilterConsumer(node, filter)));
        }
    }

    Set<Integer> ids() {
        return published.keySet();
    }

    /** The published filters that a plan node applies. */
    Map<RuntimeFilter, BuildKeys> usedBy(PhysicalPlan node) {
        return PhysicalPlans.filtersUsed(node).stream()
                .filter(filter -> published.containsKey(filter.id()))
                .distinct()
                .collect(Collectors.toMap(filter -> filter, filter -> requireNonNull(published.get(filter.id()))));
    }

    StageDescriptor.FilterKeyRequest keyRequest(PhysicalFragment fragment) {
        long useful = fragment.runtimeFilters().stream()
                .mapToLong(filter -> unpublished(filter).usefulKeys())
                .max()
                .orElse(0);
        return new StageDescriptor.FilterKeyRequest(
                columnsOf(fragment), Math.min(useful, Math.max(MIN_KEYS_PER_TASK, MAX_KEYS / fragment.tasks())));
    }

    void publish(PhysicalFragment fragment, List<TaskReport> reports) {
        boolean complete = reports.stream()
                .map(TaskReport::output)
                .allMatch(output -> output.inline() != null || output.keys().blocks() != null);
        List<Chunk> chunks = complete && !fragment.runtimeFilters().isEmpty() ? keysOf(fragment, reports) : List.of();
        BuildKeyReader keys = new BuildKeyReader(chunks, columnsOf(fragment), context.scheduler());
        for (RuntimeFilter filter : fragment.runtimeFilters()) {
            BuildKeys merged = unpublished(filter);
            if (complete) {
                Reservation memory = context.reserve("a runtime filter");
                reservations.add(memory);
                merged.publish(keys, memory, context);
            } else {
                merged.publishRanges(
                        column -> reports.stream()
                                .flatMap(report -> Stream.ofNullable(
                                        report.output().keys().ranges().get(column)))
                                .reduce(LongRange::union)
                                .orElse(null),
                        context.settings());
            }
            published.put(filter.id(), merged);
        }
        chunks.forEach(Chunk::free);
    }

    /** Frees the filters, once no stage can need them. */
    void release() {
        published.clear();
        reservations.forEach(Reservation::close);
    }

    private List<Chunk> keysOf(PhysicalFragment fragment, List<TaskReport> reports) {
        ChunkStore store = context.newStore("the keys of a runtime filter");
        int[] positions = Layouts.positions(columnsOf(fragment), fragment.columns());
        return reports.stream()
                .map(TaskReport::output)
                .flatMap(output -> output.inline() == null
                        ? requireNonNull(output.keys().blocks()).stream().map(BatchCodec::decode)
                        : output.inline().stream()
                                .map(block -> BatchCodec.decode(block.bytes()).project(positions)))
                .map(store::add)
                .toList();
    }

    private BuildKeys unpublished(RuntimeFilter filter) {
        BuildKeys keys = new BuildKeys(filter);
        keys.precedeExchange();
        consumers
                .getOrDefault(filter.id(), List.of())
                .forEach(consumer -> keys.addUser(consumer.node(), consumer.use()));
        return keys;
    }

    private static List<Column> columnsOf(PhysicalFragment fragment) {
        return fragment.runtimeFilters().stream()
                .flatMap(filter -> filter.columns().stream())
                .distinct()
                .toList();
    }
}
