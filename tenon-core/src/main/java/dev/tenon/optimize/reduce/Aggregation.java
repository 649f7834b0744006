package dev.tenon.optimize.reduce;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.reduce.Factoring.Factored;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import java.util.List;

/**
 * An aggregation over a join graph, in terms of the columns of its relations.
 *
 * @param measures the distinct measures of the calls
 */
record Aggregation(InlinedAggregate written, List<Factored> calls, List<Measure> measures) {
    /**
     * The ways to factor the aggregation. Splitting an argument over several relations lets each be grouped by itself, but
     * takes more partial results than evaluating it after their join.
     */
    static List<Aggregation> alternatives(InlinedAggregate aggregate, JoinGraph graph) {
        InlinedAggregate resolved = aggregate.rewritten(graph::resolve);
        Aggregation whole = of(resolved, new Factoring(graph::relationOf, false));
        boolean hasJoint = whole.measures.stream()
                .flatMap(measure -> measure.parts().stream())
                .anyMatch(part -> Long.bitCount(graph.relationsOf(part.value())) > 1);
        return hasJoint
                ? Lists.union(List.of(whole), List.of(of(resolved, new Factoring(graph::relationOf, true))))
                : List.of(whole);
    }

    private static Aggregation of(InlinedAggregate resolved, Factoring factoring) {
        List<Factored> calls = Lists.map(resolved.calls(), factoring::of);
        return new Aggregation(
                resolved,
                calls,
                calls.stream()
                        .flatMap(call -> call.measures().stream())
                        .distinct()
                        .toList());
    }

    List<Expression> keyValues() {
        return Lists.map(written.keys(), Assignment::value);
    }
}
