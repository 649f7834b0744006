package dev.tenon.optimize.join.graph;

import dev.tenon.plan.Alias;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.logical.LogicalPlans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A statement's join hints, resolved to the relations of one {@link JoinGraph}. */
public final class JoinHints {
    private final HintLog log;
    private final List<Set<Alias>> reads;
    private final Map<JoinHint.Table, Long> relations = new HashMap<>();

    /** A hint that names one input of a join, or both. */
    public record Match(JoinHint.Algorithm hint, long named) {}

    public JoinHints(HintLog log, JoinGraph graph) {
        this.log = log;
        this.reads = log.joinHints().isEmpty() ? List.of() : Lists.map(graph.relations(), LogicalPlans::aliases);
    }

    public HintLog log() {
        return log;
    }

    /**
     * The relations that make up a hinted table. Empty if they are the whole graph: the table is then an input of a
     * join further up.
     */
    public long relationsOf(JoinHint.Table table) {
        return relations.computeIfAbsent(table, unused -> {
            long set = 0;
            for (int relation = 0; relation < reads.size(); relation++) {
                Set<Alias> own = reads.get(relation);
                set |= !own.isEmpty() && table.reads().containsAll(own) ? 1L << relation : 0;
            }
            return Long.bitCount(set) == reads.size() ? 0 : set;
        });
    }

    /** The order hints whose tables are all in this graph. */
    public List<JoinHint.Order> orders() {
        List<JoinHint.Order> found = new ArrayList<>();
        for (JoinHint hint : log.joinHints()) {
            if (hint instanceof JoinHint.Order order) {
                List<Long> sets = Lists.map(order.tables(), this::relationsOf);
                if (!sets.contains(0L)) {
                    found.add(order);
                } else if (sets.stream().anyMatch(set -> set != 0)) {
                    log.unused(order.written(), "a grouping, a full join or a fixed order stands between its tables");
                }
            }
        }
        return found;
    }

    /** The algorithm hints on the join of two sets of relations, in their written order. */
    public List<Match> on(long one, long other) {
        List<Match> matches = new ArrayList<>();
        for (JoinHint hint : log.joinHints()) {
            if (hint instanceof JoinHint.Algorithm algorithm) {
                long named = 0;
                for (JoinHint.Table table : algorithm.tables()) {
                    long set = relationsOf(table);
                    named |= (isInput(set, one, other) ? one : 0) | (isInput(set, other, one) ? other : 0);
                }
                if (named != 0) {
                    matches.add(new Match(algorithm, named));
                }
            }
        }
        return matches;
    }

    public List<Placement.DistributionHint> distributions(JoinTree.Node node) {
        long probe = node.probe().relations();
        long build = node.build().relations();
        List<Placement.DistributionHint> found = new ArrayList<>();
        for (JoinHint hint : log.joinHints()) {
            if (hint instanceof JoinHint.Distribution wanted) {
                long set = relationsOf(wanted.table());
                if (isInput(set, build, probe) || isInput(set, probe, build)) {
                    found.add(new Placement.DistributionHint(
                            wanted.written(), wanted.distribution(), isInput(set, build, probe), wanted.skew()));
                }
            }
        }
        return found;
    }

    /**
     * Whether a hint asks for this join with its sides swapped. An order hint with one table makes that table a probe
     * side.
     */
    public boolean wantsOtherBuildSide(JoinTree.Node node) {
        long probe = node.probe().relations();
        long build = node.build().relations();
        return log.joinHints().stream()
                        .anyMatch(hint -> hint instanceof JoinHint.Order order
                                && order.shape() instanceof JoinHint.Table table
                                && (relationsOf(table) & build) != 0
                                && (relationsOf(table) & probe) == 0)
                || on(probe, build).stream()
                        .anyMatch(match -> match.hint().demand() == JoinHint.Demand.BUILD_ON_TABLE
                                && match.hint().algorithm() == node.method().algorithm()
                                && match.named() == probe);
    }

    /** The number of algorithm hints that the joins of the tree violate. */
    public int violations(JoinTree tree) {
        if (!(tree instanceof JoinTree.Node node)) {
            return 0;
        }
        List<Match> matches = on(node.probe().relations(), node.build().relations());
        return Lists.filter(
                                matches,
                                match -> !match.hint().isMetBy(node.method().algorithm()))
                        .size()
                + violations(node.probe())
                + violations(node.build());
    }

    public boolean isEmpty() {
        return reads.isEmpty();
    }

    private static boolean isInput(long table, long input, long other) {
        return (input & ~table) == 0 && (other & table) == 0;
    }
}
