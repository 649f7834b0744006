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
    static Aggregation of(InlinedAggregate aggregate, JoinGraph graph) {
        InlinedAggregate resolved = aggregate.rewritten(graph::resolve);
        List<Factored> calls = Lists.map(resolved.calls(), new Factoring(graph::relationOf)::of);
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
