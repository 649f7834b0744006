package dev.tenon.optimize.generic;

import dev.tenon.expression.Call;
import dev.tenon.expression.CastUnwrapper;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Parameter;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A bound query with a {@link Parameter} in place of each constant that a column is compared with.
 *
 * <pre>
 * Filter[id = 7 AND name LIKE 'a%']   =&gt;   Filter[id = ?0 AND name LIKE 'a%'], with the values (7)
 * </pre>
 *
 * This comes after binding, so whatever a value decides there, such as a type or a path, stays in the template.
 */
public record ParameterizedQuery(LogicalPlan template, List<Literal> values) {
    public static ParameterizedQuery of(LogicalPlan query) {
        List<Literal> values = new ArrayList<>();
        LogicalPlan template = rewrite(
                query, part -> part instanceof Comparison comparison ? parameterized(comparison, values) : part);
        return new ParameterizedQuery(template, List.copyOf(values));
    }

    /** Whether only the values differ. A scan's source stands for one version of a table, so they read the same rows. */
    public boolean hasTemplateOf(ParameterizedQuery other) {
        return template.equals(other.template);
    }

    /** Whether a plan holds for all executions. A function without arguments reads the clock, or is volatile. */
    public boolean isTimeless() {
        return LogicalPlans.nodesWithSubplans(template).stream()
                .flatMap(node -> node.expressions().stream())
                .noneMatch(expression -> Expressions.anyNode(
                        expression,
                        part -> part instanceof Call call && call.arguments().isEmpty()));
    }

    public List<LogicalScan> scans() {
        return Lists.map(
                Lists.filter(LogicalPlans.nodesWithSubplans(template), LogicalScan.class::isInstance),
                LogicalScan.class::cast);
    }

    /** The query with only these parameters, and the values of the others. */
    public LogicalPlan varying(Set<Integer> indexes) {
        return rewrite(
                template,
                part -> part instanceof Parameter parameter && !indexes.contains(parameter.index())
                        ? values.get(parameter.index())
                        : part);
    }

    private static Expression parameterized(Comparison written, List<Literal> values) {
        Comparison comparison = CastUnwrapper.unwrap(written.left() instanceof Literal ? written.mirrored() : written);
        if (!(comparison.left() instanceof Column
                && comparison.right() instanceof Literal literal
                && literal.value() != null)) {
            return written;
        }
        values.add(literal);
        return new Comparison(
                comparison.operator(), comparison.left(), new Parameter(values.size() - 1, literal.type()));
    }

    private static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<Expression> rule) {
        return Plans.rewrite(
                plan, node -> NodeMapper.mapExpressions(node, expression -> Expressions.rewrite(expression, rule)));
    }
}
