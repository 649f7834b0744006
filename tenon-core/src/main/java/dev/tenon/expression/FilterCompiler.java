package dev.tenon.expression;

import dev.tenon.function.PredicateKernel;
import dev.tenon.function.RangeCheck;
import dev.tenon.vector.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compiles conditions into filters. NOT is pushed down to the leaves, so no filter needs three-valued logic. */
final class FilterCompiler {
    private static final RangeCheck ZERO = RangeCheck.between(0, 0);

    private final EvaluatorCompiler evaluators;

    FilterCompiler(EvaluatorCompiler evaluators) {
        this.evaluators = evaluators;
    }

    /** A filter for the rows where the condition is TRUE or, if negated, FALSE. */
    Filter compile(Expression condition, boolean negated) {
        if (condition instanceof Not not) {
            return compile(not.input(), !negated);
        }
        if (evaluators.isAvailable(condition)) {
            return test(condition, negated);
        }
        Column strings = evaluators.soleStringColumn(condition);
        if (strings != null) {
            Filter overColumn = evaluators.forColumn(strings).filter(negated ? new Not(condition) : condition);
            return new DictionaryFilter(evaluators.positionOf(strings), overColumn);
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Expression> operands = condition.children();
            return condition instanceof And != negated
                    ? conjunction(operands, negated)
                    : new OrFilter(operands.stream()
                            .map(operand -> compile(operand, negated))
                            .toList());
        }
        if (condition instanceof IsNull isNull) {
            return byNullness(evaluators.compile(isNull.input()), !negated);
        }
        if (condition instanceof Comparison comparison) {
            return compare(negated ? comparison.negated() : comparison);
        }
        return test(condition, negated);
    }

    /**
     * Compiles a conjunction. Range predicates on the same operand merge into one filter, at the position of the first.
     */
    private Filter conjunction(List<Expression> operands, boolean negated) {
        List<Filter> filters = new ArrayList<>();
        Map<Expression, RangePredicate> fused = new HashMap<>();
        Map<Expression, Integer> positions = new HashMap<>();
        for (Expression operand : operands) {
            RangePredicate bounds = RangePredicate.of(
                    negated && operand instanceof Comparison comparison ? comparison.negated() : operand);
            if (bounds == null
                    || !Expressions.isDeterministic(operand)
                    || evaluators.soleStringColumn(operand) != null) {
                filters.add(compile(operand, negated));
                continue;
            }
            Filter filter = inRange(
                    bounds.operand(),
                    fused.merge(bounds.operand(), bounds, RangePredicate::and).range());
            Integer position = positions.putIfAbsent(bounds.operand(), filters.size());
            if (position == null) {
                filters.add(filter);
            } else {
                filters.set(position, filter);
            }
        }
        return filters.size() == 1 ? filters.get(0) : new AndFilter(filters);
    }

    private Filter compare(Comparison comparison) {
        boolean excludes = comparison.operator() == Comparison.Operator.NOT_EQUAL;
        RangePredicate bounds = RangePredicate.of(excludes ? comparison.negated() : comparison);
        if (bounds == null) {
            return test(comparison, false);
        }
        return inRange(bounds.operand(), excludes ? bounds.range().complement() : bounds.range());
    }

    private Filter test(Expression condition, boolean negated) {
        Evaluator evaluator = evaluators.compile(condition);
        return evaluator instanceof KernelCall call && call.kernel() instanceof PredicateKernel test
                ? call.asFilter(test, negated)
                : new RangeFilter(
                        condition.type(),
                        evaluator,
                        evaluators.isAvailable(condition),
                        negated ? ZERO : ZERO.complement());
    }

    private Filter inRange(Expression value, RangeCheck range) {
        return new RangeFilter(value.type(), evaluators.compile(value), evaluators.isAvailable(value), range);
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
