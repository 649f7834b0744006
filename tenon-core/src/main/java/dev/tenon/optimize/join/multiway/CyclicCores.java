package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Column;
import dev.tenon.optimize.join.graph.DirectedJoin;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the cyclic cores of a join graph by the GYO reduction, which removes each relation whose shared keys are all in one
 * other relation. Of a chain, a star, or any number of tables on one key, nothing is left.
 *
 * <p>Only the equalities of inner joins count, and those of a semi join that closes a cycle. So no outer join lies between two
 * relations of a core, and they may be joined before any other.
 */
final class CyclicCores {
    private static final int MIN_RELATIONS = 3;

    private final JoinGraph graph;
    private final List<KeyEquality> innerEqualities = new ArrayList<>();

    private CyclicCores(JoinGraph graph) {
        this.graph = graph;
        for (List<Column> columns : graph.equalColumns().all()) {
            for (Column column : columns.subList(1, columns.size())) {
                innerEqualities.add(new KeyEquality(columns.get(0), column, false));
            }
        }
        CyclicCore.innerConditions(graph)
                .forEach(condition -> KeyEquality.of(condition, graph).ifPresent(innerEqualities::add));
    }

    static List<CyclicCore> of(JoinGraph graph) {
        return graph.relations().size() < MIN_RELATIONS ? List.of() : new CyclicCores(graph).find();
    }

    /** A semi join's equalities hold only if it is part of a core, so the search is repeated without each one that is not. */
    private List<CyclicCore> find() {
        List<DirectedJoin> semiJoins = Lists.filter(graph.directedJoins(), this::mayCloseCycle);
        while (true) {
            List<CyclicCore> cores = find(semiJoins);
            List<DirectedJoin> served = Lists.filter(
                    semiJoins,
                    join -> cores.stream().anyMatch(core -> core.semiJoins().contains(join) && core.serves(join)));
            if (served.size() == semiJoins.size() || cores.isEmpty()) {
                return cores;
            }
            semiJoins = served;
        }
    }

    private List<CyclicCore> find(List<DirectedJoin> semiJoins) {
        List<KeyEquality> equalities = new ArrayList<>(innerEqualities);
        for (DirectedJoin join : semiJoins) {
            join.conditions().forEach(each -> KeyEquality.of(each, graph).ifPresent(equalities::add));
        }
        List<KeyClass> classes = KeyClass.of(equalities, graph);
        long relations = withParallelRelations(reduce(classes), classes);
        for (DirectedJoin join : semiJoins) {
            relations |= (join.right() & relations) == 0 ? 0 : join.right();
        }
        List<CyclicCore> cores = new ArrayList<>();
        for (long rest = relations; rest != 0; ) {
            long part = component(Long.lowestOneBit(rest), relations, classes);
            cores.add(new CyclicCore(
                    graph,
                    part,
                    Lists.filter(classes, keys -> keys.joins(part)),
                    Lists.filter(semiJoins, join -> ((join.left() | join.right()) & ~part) == 0)));
            rest &= ~part;
        }
        return cores;
    }

    /** The relations that the GYO reduction leaves. */
    private static long reduce(List<KeyClass> classes) {
        long left = classes.stream().mapToLong(KeyClass::relations).reduce(0, (one, other) -> one | other);
        for (long before = 0; before != left; ) {
            before = left;
            for (long rest = left; rest != 0; rest &= rest - 1) {
                long relation = Long.lowestOneBit(rest);
                long covering = left;
                for (KeyClass keys : classes) {
                    covering &= (keys.relations() & relation) != 0 && keys.joins(left) ? keys.relations() : left;
                }
                left &= covering != relation || left == relation ? ~relation : left;
            }
        }
        return left;
    }

    /** Adds the relations that join two variables of the core, as the reverse of an edge does. They only narrow the search. */
    private static long withParallelRelations(long core, List<KeyClass> classes) {
        long all = core;
        for (KeyClass one : Lists.filter(classes, keys -> keys.joins(core))) {
            for (KeyClass other : classes) {
                if (other.joins(core) && (one.relations() & core) != (other.relations() & core)) {
                    all |= one.relations() & other.relations();
                }
            }
        }
        return all;
    }

    private static long component(long start, long within, List<KeyClass> classes) {
        long reached = start;
        for (long before = 0; before != reached; ) {
            before = reached;
            for (KeyClass keys : classes) {
                reached |= (keys.relations() & reached) == 0 ? 0 : keys.relations() & within;
            }
        }
        return reached;
    }

    /** Whether it is a semi join of inner joins, and no other join pads the relations on its left without padding it too. */
    private boolean mayCloseCycle(DirectedJoin semi) {
        long relations = semi.left() | semi.right();
        return semi.kind() == JoinKind.LEFT_SEMI
                && graph.directedJoins().stream()
                        .filter(other -> other.right() != semi.right())
                        .allMatch(other -> (other.right() & relations) == 0 || (relations & ~other.right()) == 0);
    }
}
