package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins on text that match almost nothing, but would match much if case or spaces at the ends did not count. */
record NearMisses(QueryAnalysis analysis) {
    /** Cleaned keys must match so many times as often. */
    private static final int FACTOR = 4;

    /** Functions to apply in turn; the least that will do comes first. */
    private static final List<List<String>> CLEANINGS =
            List.of(List.of("trim"), List.of("lower"), List.of("trim", "lower"));

    List<Finding> find() {
        return Checks.each(
                Lists.filter(
                        TracedKey.all(analysis), key -> key.key().probe().type().equals(Type.VARCHAR)),
                this::check);
    }

    private Optional<Finding> check(TracedKey key) {
        MeasuredJoin join = key.join();
        long exact = matches(key, List.of());
        long fewest = Math.min(
                analysis.probes()
                        .distinct(join.probe().plan(), List.of(key.key().probe())),
                analysis.probes()
                        .distinct(join.build().plan(), List.of(key.key().build())));
        long best = FACTOR * exact > fewest ? 0 : matches(key, CLEANINGS.get(2));
        if (best == 0 || best < FACTOR * exact || FACTOR * best < fewest) {
            return Optional.empty();
        }
        List<String> cleaning = CLEANINGS.stream()
                .filter(functions -> matches(key, functions) >= best)
                .findFirst()
                .orElse(CLEANINGS.get(2));
        String ignored = String.join(
                " and ", Lists.map(cleaning, function -> function.equals("trim") ? "spaces at the ends" : "case"));
        return Optional.of(new Finding(
                Finding.Kind.CASE_OR_PADDING,
                1,
                Finding.say(
                        "%s and %s have %s values in common, and %s without regard to %s.",
                        analysis.lineage().describe(key.key().probe()),
                        analysis.lineage().describe(key.key().build()),
                        exact,
                        best,
                        ignored),
                fix(key, cleaning)));
    }

    private long matches(TracedKey key, List<String> cleaning) {
        return analysis.probes()
                .overlap(
                        key.probe().side().plan(),
                        key.build().side().plan(),
                        List.of(key.key()),
                        value -> cleaned(value, cleaning))
                .keys();
    }

    /** A side that is clean already stays bare. */
    private @Nullable Fix fix(TracedKey key, List<String> cleaning) {
        UnaryOperator<String> clean =
                value -> cleaning.stream().reduce(value, (inner, function) -> function + "(" + inner + ")");
        Draft draft = new Draft(analysis);
        for (TracedKey.End end : key.ends()) {
            Optional<SqlExpression> typed = key.equation(analysis, end).map(WrittenQuery.Equation::one);
            if (analysis.probes()
                            .count(
                                    end.origin().everyRow(),
                                    new Comparison(
                                            Comparison.Operator.NOT_EQUAL, cleaned(end.value(), cleaning), end.value()))
                    == 0) {
                continue;
            }
            if (typed.isPresent()) {
                draft.replace(typed.get(), clean.apply(analysis.written().text(typed.get())));
            } else if (end.origin().source().item() != null) {
                draft.readAs(end.origin(), clean);
            } else {
                return null;
            }
        }
        return draft.fix();
    }

    private static Expression cleaned(Expression value, List<String> cleaning) {
        Expression result = value;
        for (String function : cleaning) {
            result = TypedExpressions.call(function, List.of(result));
        }
        return result;
    }
}
