package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Study;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.sql.tree.Term;
import dev.tenon.type.Type;
import java.util.List;

/** Other ways to write a condition, which may have each of two tables alone on one side of a comparison. */
record SearchableForms(Study study) {
    /** Sorts after every character. */
    private static final String LAST_CHARACTER = "chr(" + Character.MAX_CODE_POINT + ")";

    List<Fix> of(Term condition) {
        if (condition instanceof Term.Compare compare) {
            return Lists.map(
                    Lists.concat(
                            moved(compare.left(), compare.operator(), compare.right()),
                            moved(compare.right(), compare.operator().mirrored(), compare.left())),
                    text -> new Draft(study).replace(condition, text).fix());
        } else if (condition instanceof Term.Between between
                && between.operand() instanceof Term.Operation difference
                && isBinary(difference, "-")) {
            return List.of(new Draft(study)
                    .replace(
                            condition, band(difference, " + " + text(between.low()), " + " + text(between.high()), "="))
                    .fix());
        } else if (condition instanceof Term.Operation like
                && isBinary(like, "like")
                && like.operands().get(1) instanceof Term.Operation pattern
                && isBinary(pattern, "||")
                && pattern.operands().get(1) instanceof Term.StringValue rest
                && rest.value().equals("%")
                && hasNoWildcards(pattern.operands().get(0))) {
            return prefix(condition, like.operands().get(0), pattern.operands().get(0));
        } else if (condition instanceof Term.FunctionCall call
                && call.name().matches("starts_with")
                && call.arguments().size() == 2) {
            return prefix(condition, call.arguments().get(0), call.arguments().get(1));
        }
        return List.of();
    }

    private List<String> moved(Term mixed, Comparison.Operator operator, Term limit) {
        if (mixed instanceof Term.FunctionCall call
                && call.name().matches("abs")
                && operator.isUpperBound()
                && call.arguments().get(0) instanceof Term.Operation difference
                && isBinary(difference, "-")) {
            return List.of(band(
                    difference,
                    " - " + text(limit),
                    " + " + text(limit),
                    operator == Comparison.Operator.LESS ? "" : "="));
        } else if (mixed instanceof Term.Operation sum && (isBinary(sum, "-") || isBinary(sum, "+"))) {
            String first = text(sum.operands().get(0)) + " " + operator.symbol() + " ";
            String second = text(sum.operands().get(1));
            return List.of(
                    sum.function().equals("-")
                            ? first + second + " + " + text(limit)
                            : first + text(limit) + " - " + second);
        }
        return List.of();
    }

    private String band(Term.Operation difference, String below, String above, String orEqual) {
        String value = text(difference.operands().get(0));
        String middle = text(difference.operands().get(1));
        return orEqual.isEmpty()
                ? "(" + value + " > " + middle + below + " AND " + value + " < " + middle + above + ")"
                : value + " BETWEEN " + middle + below + " AND " + middle + above;
    }

    private List<Fix> prefix(Term condition, Term whole, Term start) {
        return List.of(new Draft(study)
                .and(
                        condition,
                        text(whole) + " BETWEEN " + text(start) + " AND " + text(start) + " || " + LAST_CHARACTER)
                .fix());
    }

    private boolean hasNoWildcards(Term pattern) {
        return study.written()
                .meanings()
                .valueOf(pattern)
                .flatMap(study.lineage()::bare)
                .filter(origin -> origin.type().equals(Type.VARCHAR)
                        && study.probes()
                                        .count(
                                                origin.everyRow(),
                                                TypedExpressions.call(
                                                        "regexp_matches",
                                                        List.of(
                                                                origin.column(),
                                                                new Literal(Type.VARCHAR, "[%_\\\\]"))))
                                == 0)
                .isPresent();
    }

    private String text(Term term) {
        return study.written().operand(term);
    }

    private static boolean isBinary(Term.Operation operation, String function) {
        return operation.function().equals(function) && operation.operands().size() == 2;
    }
}
