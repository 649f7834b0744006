package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds joins on text that match almost nothing, but would match much if case or surrounding spaces were ignored. */
record CaseOrPaddingCheck(QueryAnalysis analysis) {
    /** Normalized keys must match this many times as often. */
    private static final int FACTOR = 4;

    /** The function chains to try, simplest first. */
    private static final List<List<String>> NORMALIZATIONS =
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
                analysis.diagnostics()
                        .distinct(join.probe().plan(), List.of(key.key().probe())),
                analysis.diagnostics()
                        .distinct(join.build().plan(), List.of(key.key().build())));
        long best = FACTOR * exact > fewest ? 0 : matches(key, NORMALIZATIONS.get(2));
        if (best == 0 || best < FACTOR * exact || FACTOR * best < fewest) {
            return Optional.empty();
        }
        List<String> normalization = NORMALIZATIONS.stream()
                .filter(functions -> matches(key, functions) >= best)
                .findFirst()
                .orElse(NORMALIZATIONS.get(2));
        String ignored = String.join(
                " and ", Lists.map(normalization, function -> function.equals("trim") ? "spaces at the ends" : "case"));
        return Optional.of(new Finding(
                Finding.Kind.CASE_OR_PADDING,
                1,
                Finding.sentence(
                        "%s and %s have %s values in common, and %s without regard to %s.",
                        analysis.lineage().describe(key.key().probe()),
                        analysis.lineage().describe(key.key().build()),
                        exact,
                        best,
                        ignored),
                fix(key, normalization)));
    }

    private long matches(TracedKey key, List<String> normalization) {
        return analysis.diagnostics()
                .overlap(
                        key.probe().side().plan(),
                        key.build().side().plan(),
                        List.of(key.key()),
                        value -> normalized(value, normalization))
                .keys();
    }

    /** Normalizes each key that has values which need it. Null if the query cannot be edited there. */
    private @Nullable Fix fix(TracedKey key, List<String> normalization) {
        UnaryOperator<String> normalize =
                value -> normalization.stream().reduce(value, (inner, function) -> function + "(" + inner + ")");
        FixBuilder builder = new FixBuilder(analysis);
        for (TracedKey.Operand operand : key.operands()) {
            Optional<SqlExpression> typed = key.findEquality(analysis, operand).map(QueryText.Equality::one);
            if (analysis.diagnostics()
                            .count(
                                    operand.origin().fullScan(),
                                    new Comparison(
                                            Comparison.Operator.NOT_EQUAL,
                                            normalized(operand.value(), normalization),
                                            operand.value()))
                    == 0) {
                continue;
            }
            if (typed.isPresent()) {
                builder.replace(
                        typed.get(), normalize.apply(analysis.queryText().text(typed.get())));
            } else if (operand.origin().table().item() != null) {
                builder.wrapColumn(operand.origin(), normalize);
            } else {
                return null;
            }
        }
        return builder.build();
    }

    private static Expression normalized(Expression value, List<String> normalization) {
        Expression result = value;
        for (String function : normalization) {
            result = TypedExpressions.call(function, List.of(result));
        }
        return result;
    }
}
