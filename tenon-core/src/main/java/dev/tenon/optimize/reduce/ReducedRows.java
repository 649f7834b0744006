package dev.tenon.optimize.reduce;

import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The logical plan of a subtree of joins, in which a row may stand for many.
 *
 * @param replaced the columns that now hold some keys
 * @param groupings the highest partial aggregations in the plan
 */
record ReducedRows(LogicalPlan plan, Map<Expression, Expression> replaced, List<Grouping> groupings) {
    /** The partial results of some relations, for each measure that has one. */
    record Grouping(long relations, Map<Measure, Expression> partials) {}

    /** An expression over the original rows, in terms of this plan's columns. */
    Expression rewrite(Expression value) {
        Expression replacement = replaced.get(value);
        if (replacement != null) {
            return replacement;
        }
        return replaced.isEmpty() || value.children().isEmpty()
                ? value
                : value.withChildren(Lists.map(value.children(), this::rewrite));
    }

    /** These rows beside those of another input, for the plan that joins them. */
    ReducedRows beside(ReducedRows other) {
        Map<Expression, Expression> both = new HashMap<>(replaced);
        both.putAll(other.replaced);
        return new ReducedRows(plan, both, Lists.concat(groupings, other.groupings));
    }

    ReducedRows withPlan(LogicalPlan other) {
        return new ReducedRows(other, replaced, groupings);
    }

    /** The call that aggregates the measure over these rows, taking in its factors within {@code relations}. */
    Optional<Measure.Step> step(Measure measure, long relations, boolean fewRows) {
        List<Expression> partials = groupings.stream()
                .flatMap(grouping -> Stream.ofNullable(grouping.partials().get(measure)))
                .toList();
        return measure.only(part -> part.isWithin(relations)
                        && groupings.stream().noneMatch(grouping -> part.isWithin(grouping.relations())))
                .step(partials, this::rewrite, fewRows);
    }
}
