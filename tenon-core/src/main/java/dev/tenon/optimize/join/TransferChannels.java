package dev.tenon.optimize.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.cost.TransferSchedule;
import dev.tenon.optimize.join.graph.FilterTargets;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edges of a join graph along which {@link PredicateTransfer} may send filters, and the filters that it then makes. */
record TransferChannels(List<TransferSchedule.Channel> all) {
    /** A runtime filter as one leaf builds it, and as the leaf of the {@code target} relations tests it. */
    record Sent(RuntimeFilter made, long target, RuntimeFilter used) {}

    static TransferChannels of(JoinTree tree, JoinGraph graph) {
        Map<Column, JoinTree.Leaf> owners = new LinkedHashMap<>();
        Set<Column> keys = graph.joinColumns();
        tree.leaves()
                .forEach(leaf -> Lists.filter(leaf.subplan().plan().columns(), keys::contains)
                        .forEach(key -> owners.put(key, leaf)));
        FilterTargets targets = new FilterTargets(graph);
        List<TransferSchedule.Channel> channels = new ArrayList<>();
        for (Column key : owners.keySet()) {
            targets.targetsOf(key)
                    .forEach(column -> channel(key, column, owners).ifPresent(channels::add));
        }
        for (EquiCondition key : targets.computedEqualities()) {
            if (RuntimeFilterPlacement.isRepeatable(key.condition())) {
                channel(key.left(), key.right(), owners).ifPresent(channels::add);
            }
        }
        return new TransferChannels(channels);
    }

    /** A filter for each key that the step sends, and one on the combination of all keys that it shares with a target. */
    List<Sent> filtersOf(TransferSchedule.Materialization step, ColumnFactory ids) {
        Map<List<Expression>, RuntimeFilter> made = new HashMap<>();
        List<TransferSchedule.Channel> used = Lists.map(step.sent(), TransferSchedule.Transfer::channel);
        Stream<List<TransferSchedule.Channel>> combinations = used.stream()
                .map(channel -> channel.target().relations())
                .distinct()
                .map(target -> between(step.leaf().relations(), target))
                .filter(channels -> channels.size() > 1);
        return Stream.concat(used.stream().map(List::of), combinations)
                .map(channels -> {
                    RuntimeFilter filter = made.computeIfAbsent(
                            Lists.map(channels, TransferSchedule.Channel::key),
                            keys -> new RuntimeFilter(
                                    ids.nextId(),
                                    keys.size() == 1 ? RuntimeFilter.Kind.EQUAL : RuntimeFilter.Kind.COMPOSITE,
                                    keys));
                    return new Sent(
                            filter,
                            channels.get(0).target().relations(),
                            filter.withKeys(Lists.map(channels, TransferSchedule.Channel::column)));
                })
                .toList();
    }

    /** One channel for each key that reaches a scan of the target. */
    private List<TransferSchedule.Channel> between(long source, long target) {
        Set<Expression> keys = new HashSet<>();
        return Lists.filter(
                all,
                channel -> channel.source().relations() == source
                        && channel.target().relations() == target
                        && channel.reachesScan()
                        && keys.add(channel.key()));
    }

    private static Optional<TransferSchedule.Channel> channel(
            Expression key, Expression filtered, Map<Column, JoinTree.Leaf> owners) {
        JoinTree.Leaf source = ownerOf(key, owners);
        JoinTree.Leaf target = ownerOf(filtered, owners);
        return source == null || target == null || target.relations() == source.relations()
                ? Optional.empty()
                : Optional.of(new TransferSchedule.Channel(
                        source,
                        key,
                        target,
                        filtered,
                        RuntimeFilterPlacement.reachesScan(target.subplan().plan(), filtered)));
    }

    /** The leaf that outputs all columns of an expression over one relation, if any does. */
    private static JoinTree.@Nullable Leaf ownerOf(Expression value, Map<Column, JoinTree.Leaf> owners) {
        Set<Column> read = Expressions.columnsOf(value);
        return owners.keySet().containsAll(read) ? owners.get(read.iterator().next()) : null;
    }
}
