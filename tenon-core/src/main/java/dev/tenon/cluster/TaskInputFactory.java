package dev.tenon.cluster;

import dev.tenon.backend.QueryContext;
import dev.tenon.cluster.plan.InputSplit;
import dev.tenon.cluster.plan.SplitGroup;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.plan.UsableFilters;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.cluster.task.PrefetchedSource;
import dev.tenon.cluster.task.StageDescriptor;
import dev.tenon.cluster.task.TaskInput;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.Placement;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds what the driver sends for a stage: one {@link StageDescriptor}, and for each task a {@link TaskInput} with
 * only its own splits and blocks.
 */
final class TaskInputFactory {
    private final Stage stage;
    private final Coordinator coordinator;
    private final RuntimeFilterMerger filters;
    private final List<PhysicalPlan> nodes;
    private final IdentityHashMap<PhysicalPlan, PrefetchedSource> fetched = new IdentityHashMap<>();

    TaskInputFactory(Stage stage, Coordinator coordinator, RuntimeFilterMerger filters) {
        this.stage = stage;
        this.coordinator = coordinator;
        this.filters = filters;
        this.nodes = PhysicalPlans.nodes(stage.fragment().input());
        nodes.stream()
                .filter(AttachedScans::isAttached)
                .forEach(scan -> fetched.put(
                        scan, coordinator.attachedScans().fetch((PhysicalScan) scan, filters.usedBy(scan))));
    }

    boolean readsTables() {
        return nodes.stream().anyMatch(PhysicalPlan.NamedLeaf.class::isInstance);
    }

    /** The stages whose output this stage reads. */
    List<CompletedTasks> inputStages() {
        return nodes.stream()
                .filter(PhysicalExchange.class::isInstance)
                .map(node -> ((PhysicalExchange) node).fragment())
                .distinct()
                .map(coordinator::completed)
                .toList();
    }

    StageDescriptor descriptor(long inlineBytes) {
        Map<Integer, BuildKeys> used = new HashMap<>();
        Map<Integer, LeafInput.Exchange> broadcasts = new HashMap<>();
        for (int position = 0; position < nodes.size(); position++) {
            filters.usedBy(nodes.get(position)).forEach((filter, keys) -> used.put(filter.id(), keys));
            if (nodes.get(position) instanceof PhysicalExchange exchange && isBroadcast(exchange)) {
                broadcasts.put(position, exchangeInput(exchange, List.of(InputSplit.WHOLE), ""));
            }
        }
        QueryContext context = coordinator.context();
        return new StageDescriptor(
                forTasks(UsableFilters.only(stage.fragment().input(), filters.ids())),
                stage.routing(),
                context.settings(),
                context.environment(),
                used,
                broadcasts,
                filters.keyRequest(stage.fragment()),
                coordinator.memory().keyBytesPerTask(stage.tasks().size()),
                inlineBytes);
    }

    /** {@code number} is the task's position in its stage. */
    TaskInput input(SplitGroup task, int number) {
        Map<Integer, LeafInput> leafInputs = new HashMap<>();
        for (int position = 0; position < nodes.size(); position++) {
            List<InputSplit> assigned = task.splits().get(nodes.get(position));
            if (assigned != null) {
                leafInputs.put(position, leafInput(nodes.get(position), assigned, task.location()));
            }
        }
        return new TaskInput(number, leafInputs);
    }

    private LeafInput leafInput(PhysicalPlan leaf, List<InputSplit> assigned, String location) {
        if (leaf instanceof PhysicalExchange exchange && !isBroadcast(exchange)) {
            return exchangeInput(exchange, assigned, location);
        } else if (leaf instanceof PhysicalScan scan) {
            return ScanInputBuilder.build(fetched.containsKey(scan) ? fetched.get(scan) : scan.source(), assigned);
        }
        return new LeafInput.Shared();
    }

    private LeafInput.Exchange exchangeInput(PhysicalExchange exchange, List<InputSplit> assigned, String location) {
        return ExchangeInputBuilder.build(coordinator.completed(exchange.fragment()), exchange, assigned, location);
    }

    /**
     * Strips the splits from scans, and the placement from joins: a task joins all of its buckets at once, not one by
     * one.
     */
    private static PhysicalPlan forTasks(PhysicalPlan plan) {
        if (plan instanceof PhysicalScan scan) {
            return scan.withSource(
                    AttachedScans.isAttached(scan)
                            ? PrefetchedSource.none(scan.source())
                            : scan.source().withoutSplits());
        }
        return (plan instanceof PhysicalJoin join ? join.withPlacement(Placement.NONE) : plan)
                .withInputs(Lists.map(plan.inputs(), TaskInputFactory::forTasks));
    }

    private static boolean isBroadcast(PhysicalExchange exchange) {
        return exchange.movement().kind() == Movement.Kind.TO_EVERY_NODE;
    }
}
