package dev.tenon.expression;

import dev.tenon.function.RangeCheck;
import dev.tenon.function.RowTest;
import dev.tenon.vector.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns conditions into filters. NOT is pushed down to the tests, so no step needs three truth values. */
final class FilterCompiler {
    private static final RangeCheck ZERO = RangeCheck.between(0, 0);

    private final EvaluatorCompiler values;

    FilterCompiler(EvaluatorCompiler values) {
        this.values = values;
    }

    /** A filter for the rows where the condition is TRUE or, if negated, FALSE. */
    Filter compile(Expression condition, boolean negated) {
        if (condition instanceof Not not) {
            return compile(not.input(), !negated);
        }
        if (values.isAtHand(condition)) {
            return test(condition, negated);
        }
        Column strings = values.soleStringColumn(condition);
        if (strings != null) {
            Filter overColumn = values.over(strings).filter(negated ? new Not(condition) : condition);
            return new DictionaryFilter(values.positionOf(strings), overColumn);
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Expression> terms = condition.children();
            return condition instanceof And != negated
                    ? all(terms, negated)
                    : new AnyFilter(
                            terms.stream().map(term -> compile(term, negated)).toList());
        }
        if (condition instanceof IsNull isNull) {
            return byNullness(values.compile(isNull.input()), !negated);
        }
        if (condition instanceof Comparison comparison) {
            return compare(negated ? comparison.negated() : comparison);
        }
        return test(condition, negated);
    }

    /** Bounds on one subject are fused, at the place of the first. */
    private Filter all(List<Expression> terms, boolean negated) {
        List<Filter> filters = new ArrayList<>();
        Map<Expression, Bounds> fused = new HashMap<>();
        Map<Expression, Integer> places = new HashMap<>();
        for (Expression term : terms) {
            Bounds bounds = Bounds.of(negated && term instanceof Comparison comparison ? comparison.negated() : term);
            if (bounds == null || !Expressions.isDeterministic(term) || values.soleStringColumn(term) != null) {
                filters.add(compile(term, negated));
                continue;
            }
            Filter filter = inRange(
                    bounds.subject(),
                    fused.merge(bounds.subject(), bounds, Bounds::and).range());
            Integer place = places.putIfAbsent(bounds.subject(), filters.size());
            if (place == null) {
                filters.add(filter);
            } else {
                filters.set(place, filter);
            }
        }
        return filters.size() == 1 ? filters.get(0) : new AllFilter(filters);
    }

    private Filter compare(Comparison comparison) {
        boolean excludes = comparison.operator() == Comparison.Operator.NOT_EQUAL;
        Bounds bounds = Bounds.of(excludes ? comparison.negated() : comparison);
        if (bounds == null) {
            return test(comparison, false);
        }
        return inRange(bounds.subject(), excludes ? bounds.range().complement() : bounds.range());
    }

    private Filter test(Expression condition, boolean negated) {
        Evaluator evaluator = values.compile(condition);
        return evaluator instanceof KernelCall call && call.kernel() instanceof RowTest test
                ? call.asFilter(test, negated)
                : new RangeFilter(
                        condition.type(), evaluator, values.isAtHand(condition), negated ? ZERO : ZERO.complement());
    }

    private Filter inRange(Expression subject, RangeCheck range) {
        return new RangeFilter(subject.type(), values.compile(subject), values.isAtHand(subject), range);
    }

    private static Filter byNullness(Evaluator operand, boolean wanted) {
        return (input, selected, scratch) -> {
            boolean[] nulls = operand.evaluate(input, scratch).nulls();
            if (nulls == null) {
                return wanted ? 0 : Selections.all(input.size(), selected);
            }
            return Rows.keep(nulls, wanted, Rows.ascending(input.size()), input.size(), selected);
        };
    }
}
