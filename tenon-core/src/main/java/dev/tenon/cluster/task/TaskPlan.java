package dev.tenon.cluster.task;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.SharedBuild;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.QueryProfile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A fragment bound to one task's input. Each leaf becomes a scan of that input, and a subtree without input becomes
 * empty VALUES.
 */
final class TaskPlan {
    private final StageDescriptor descriptor;
    private final TaskInput input;
    private final TaskHost host;
    private final IdentityHashMap<PhysicalPlan, Integer> positions = new IdentityHashMap<>();
    /** The bound form of each plan node that this task runs, by position. */
    private final Map<Integer, PhysicalPlan> bound = new HashMap<>();

    private final IdentityHashMap<PhysicalJoin, Integer> broadcastJoins = new IdentityHashMap<>();
    private final PhysicalPlan plan;

    TaskPlan(StageDescriptor descriptor, TaskInput input, TaskHost host) {
        this.descriptor = descriptor;
        this.input = input;
        this.host = host;
        PhysicalPlans.nodes(descriptor.plan()).forEach(node -> positions.put(node, positions.size()));
        this.plan = bind(descriptor.plan()).orElseGet(() -> emptyLike(descriptor.plan()));
    }

    PhysicalPlan plan() {
        return plan;
    }

    /** The position of a join if its build side is a broadcast, whose hash table the tasks of a worker can share. */
    Optional<Integer> sharedPosition(PhysicalJoin join) {
        return Optional.ofNullable(broadcastJoins.get(join));
    }

    long rowsRead(QueryProfile profile) {
        return bound.values().stream()
                .filter(PhysicalScan.class::isInstance)
                .mapToLong(scan -> profile.of(scan).counters().getOrDefault(Counter.ROWS_READ, 0L))
                .sum();
    }

    /** The counters of each plan node of the fragment, by position. */
    List<OperatorProfile.Totals> counters(QueryProfile profile) {
        List<OperatorProfile.Totals> all = new ArrayList<>();
        for (int position = 0; position < positions.size(); position++) {
            PhysicalPlan node = bound.get(position);
            OperatorProfile counters = node == null ? new OperatorProfile() : profile.of(node);
            if (node instanceof PhysicalScan scan && scan.source() instanceof ExchangeSource exchange) {
                counters.add(exchange.profile().totals());
            }
            all.add(counters.totals());
        }
        return all;
    }

    private Optional<PhysicalPlan> bind(PhysicalPlan node) {
        int position = requireNonNull(positions.get(node));
        Optional<PhysicalPlan> result = node.inputs().isEmpty()
                ? Optional.ofNullable(input.leaves().get(position))
                        .map(leafInput -> bindLeaf(node, position, leafInput))
                : bindInputs(node);
        result.ifPresent(boundNode -> bound.put(position, boundNode));
        if (node instanceof PhysicalJoin join
                && SharedBuild.canServe(join)
                && descriptor.broadcasts().containsKey(positions.get(join.build()))
                && bound.containsKey(positions.get(join.build()))) {
            result.ifPresent(boundNode -> broadcastJoins.put((PhysicalJoin) boundNode, position));
        }
        return result;
    }

    private Optional<PhysicalPlan> bindInputs(PhysicalPlan node) {
        List<PhysicalPlan> unbound = node.inputs();
        List<Optional<PhysicalPlan>> inputs = unbound.stream().map(this::bind).toList();
        return inputs.stream().allMatch(Optional::isEmpty)
                ? Optional.empty()
                : Optional.of(node.withInputs(IntStream.range(0, inputs.size())
                        .mapToObj(index -> inputs.get(index).orElseGet(() -> emptyLike(unbound.get(index))))
                        .toList()));
    }

    private PhysicalPlan bindLeaf(PhysicalPlan leaf, int position, LeafInput leafInput) {
        return leafInput.accept(new LeafInput.Visitor<>() {
            @Override
            public PhysicalPlan visitShared(LeafInput.Shared shared) {
                LeafInput.Exchange broadcast = descriptor.broadcasts().get(position);
                return broadcast == null ? leaf : visitExchange(broadcast);
            }

            @Override
            public PhysicalPlan visitSplits(LeafInput.Splits splits) {
                PhysicalScan scan = (PhysicalScan) leaf;
                return scan.withSource(new SplitRangeSource(scan.source(), splits.ranges()));
            }

            @Override
            public PhysicalPlan visitTable(LeafInput.Table table) {
                return ((PhysicalScan) leaf).withSource(table.source());
            }

            @Override
            public PhysicalPlan visitExchange(LeafInput.Exchange blocks) {
                return new ExchangeSource((PhysicalExchange) leaf, blocks, host).scan();
            }
        });
    }

    private static PhysicalPlan emptyLike(PhysicalPlan like) {
        return new PhysicalValues(like.columns(), List.of(), 0);
    }
}
