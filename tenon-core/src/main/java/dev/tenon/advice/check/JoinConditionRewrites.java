package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;

/**
 * Proposes rewrites of a join condition that isolate each table on one side of a comparison, so that the join needs no
 * nested loop.
 *
 * <pre>
 * abs(a - b) <= c      =>  a BETWEEN b - c AND b + c
 * a - b > c            =>  a > b + c
 * starts_with(a, b)    =>  starts_with(a, b) AND a BETWEEN b AND b || (the last character)
 * </pre>
 */
record JoinConditionRewrites(QueryAnalysis analysis) {
    /** Sorts after every character. */
    private static final String LAST_CHARACTER = "chr(" + Character.MAX_CODE_POINT + ")";

    List<Fix> of(SqlExpression condition) {
        if (condition instanceof SqlExpression.Comparison compare) {
            return Lists.map(
                    Lists.concat(
                            isolateOperand(compare.left(), compare.operator(), compare.right()),
                            isolateOperand(compare.right(), compare.operator().mirrored(), compare.left())),
                    text -> new FixBuilder(analysis).replace(condition, text).build());
        } else if (condition instanceof SqlExpression.Between between
                && between.operand() instanceof SqlExpression.OperatorCall difference
                && isBinary(difference, "-")) {
            return List.of(new FixBuilder(analysis)
                    .replace(
                            condition, band(difference, " + " + text(between.low()), " + " + text(between.high()), "="))
                    .build());
        } else if (condition instanceof SqlExpression.OperatorCall like
                && isBinary(like, "like")
                && like.operands().get(1) instanceof SqlExpression.OperatorCall pattern
                && isBinary(pattern, "||")
                && pattern.operands().get(1) instanceof SqlExpression.StringLiteral rest
                && rest.value().equals("%")
                && hasNoWildcards(pattern.operands().get(0))) {
            return prefix(condition, like.operands().get(0), pattern.operands().get(0));
        } else if (condition instanceof SqlExpression.FunctionCall call
                && call.name().matches("starts_with")
                && call.arguments().size() == 2) {
            return prefix(condition, call.arguments().get(0), call.arguments().get(1));
        }
        return List.of();
    }

    private List<String> isolateOperand(SqlExpression mixed, Comparison.Operator operator, SqlExpression limit) {
        if (mixed instanceof SqlExpression.FunctionCall call
                && call.name().matches("abs")
                && operator.isUpperBound()
                && call.arguments().get(0) instanceof SqlExpression.OperatorCall difference
                && isBinary(difference, "-")) {
            return List.of(band(
                    difference,
                    " - " + text(limit),
                    " + " + text(limit),
                    operator == Comparison.Operator.LESS ? "" : "="));
        } else if (mixed instanceof SqlExpression.OperatorCall sum && (isBinary(sum, "-") || isBinary(sum, "+"))) {
            String first = text(sum.operands().get(0)) + " " + operator.symbol() + " ";
            String second = text(sum.operands().get(1));
            return List.of(
                    sum.function().equals("-")
                            ? first + second + " + " + text(limit)
                            : first + text(limit) + " - " + second);
        }
        return List.of();
    }

    private String band(SqlExpression.OperatorCall difference, String below, String above, String orEqual) {
        String value = text(difference.operands().get(0));
        String middle = text(difference.operands().get(1));
        return orEqual.isEmpty()
                ? "(" + value + " > " + middle + below + " AND " + value + " < " + middle + above + ")"
                : value + " BETWEEN " + middle + below + " AND " + middle + above;
    }

    private List<Fix> prefix(SqlExpression condition, SqlExpression whole, SqlExpression start) {
        return List.of(new FixBuilder(analysis)
                .and(
                        condition,
                        text(whole) + " BETWEEN " + text(start) + " AND " + text(start) + " || " + LAST_CHARACTER)
                .build());
    }

    private boolean hasNoWildcards(SqlExpression pattern) {
        return analysis.queryText()
                .sourceMap()
                .valueOf(pattern)
                .flatMap(analysis.lineage()::bareOriginOf)
                .filter(origin -> origin.type().equals(Type.VARCHAR)
                        && analysis.diagnostics()
                                        .count(
                                                origin.fullScan(),
                                                TypedExpressions.call(
                                                        "regexp_matches",
                                                        List.of(
                                                                origin.column(),
                                                                new Literal(Type.VARCHAR, "[%_\\\\]"))))
                                == 0)
                .isPresent();
    }

    private String text(SqlExpression expression) {
        return analysis.queryText().operand(expression);
    }

    private static boolean isBinary(SqlExpression.OperatorCall operation, String function) {
        return operation.function().equals(function) && operation.operands().size() == 2;
    }
}
