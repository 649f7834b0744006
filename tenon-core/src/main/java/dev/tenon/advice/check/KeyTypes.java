package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Origin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.Reshaping;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.function.cast.Casts;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keys that are converted for every row before they are compared, and text that thereby matches more than it seems to. */
record KeyTypes(QueryAnalysis analysis) {
    List<Finding> find() {
        return Checks.each(Lists.filter(TracedKey.all(analysis), KeyTypes::converts), this::check);
    }

    /** The rows whose values would not come back the same from the other type. */
    static Expression losesIn(Column column, Type type) {
        return new Comparison(
                Comparison.Operator.DISTINCT, new Cast(new Cast(column, type, true), column.type(), true), column);
    }

    static boolean converts(TracedKey key) {
        return key.ends().stream().allMatch(end -> end.core() instanceof Column)
                && !key.ends().stream().allMatch(TracedKey.End::bare)
                && !key.probe().origin().type().equals(key.build().origin().type());
    }

    private Optional<Finding> check(TracedKey key) {
        return key.ends().stream()
                .filter(end -> end.origin().type().equals(Type.VARCHAR)
                        && (end.value().type().isNumeric() || end.value().type().equals(Type.DECFLOAT))
                        && analysis.written().termsFor(end.value()).isEmpty())
                .findFirst()
                .flatMap(text -> looseMatches(key, text))
                .or(() -> conversion(key));
    }

    private Optional<Finding> looseMatches(TracedKey key, TracedKey.End end) {
        Origin text = end.origin();
        Origin number = key.opposite(end).origin();
        Expression loose = Expressions.and(List.of(
                losesIn(text.column(), number.type()),
                new Not(new IsNull(new Cast(new Cast(text.column(), Type.DECFLOAT, true), number.type(), true)))));
        long rows = analysis.probes().count(text.everyRow(), loose);
        if (rows == 0) {
            return Optional.empty();
        }
        Literal example = new Literal(Type.VARCHAR, analysis.probes().example(text.everyRow(), text.column(), loose));
        Object plain = ConstantFolder.evaluate(
                        new Cast(new Cast(example, number.type(), true), Type.VARCHAR, true),
                        analysis.sandbox().context().environment())
                .value();
        Draft draft = new Draft(analysis);
        UnaryOperator<String> asText = value -> "CAST(" + value + " AS VARCHAR)";
        Optional<Fix> fix = key.equation(analysis, end)
                .map(equation -> draft.replace(
                                equation.other(),
                                asText.apply(analysis.written().text(equation.other())))
                        .fix())
                .or(() -> Optional.ofNullable(number.source().item())
                        .map(item -> draft.readAs(number, asText).fix()));
        return Optional.of(new Finding(
                Finding.Kind.TEXT_MATCHED_AS_NUMBERS,
                1,
                Finding.say(
                        "%s is text and %s is %s, so they are compared as numbers, and %s matches what %s does. Rows of %s with such a spelling: %s. The fix compares them as text.",
                        text,
                        number,
                        number.type(),
                        analysis.text(Type.VARCHAR, example.value()),
                        analysis.text(Type.VARCHAR, plain),
                        text.source().alias(),
                        rows),
                fix.orElse(null)));
    }

    private Optional<Finding> conversion(TracedKey key) {
        long converted = key.ends().stream()
                .filter(end -> !end.bare())
                .mapToLong(end -> end.side().rows())
                .sum();
        if (!analysis.matters(key.rows())) {
            return Optional.empty();
        }
        // An integer is the best key; failing that, the side that is converted now is converted once and for all.
        Optional<TracedKey.End> changed = key.ends().stream()
                .sorted(Comparator.comparing(
                                (TracedKey.End end) -> end.origin().type().isInteger())
                        .thenComparing(TracedKey.End::bare))
                .filter(end -> canTake(end.origin(), key.opposite(end).origin().type()))
                .findFirst();
        if (changed.isEmpty() && !analysis.matters(converted)) {
            return Optional.empty();
        }
        String evidence = Finding.say(
                "%s is %s and %s is %s, so %s keys are compared as %s, and %s of them converted first. No index or runtime filter works through that.",
                key.probe().origin(),
                key.probe().origin().type(),
                key.build().origin(),
                key.build().origin().type(),
                key.rows(),
                key.key().probe().type(),
                converted);
        return Optional.of(new Finding(
                Finding.Kind.KEY_TYPES,
                key.share(),
                evidence + changed.map(end -> "").orElse(" Neither column can take the other's type without loss."),
                changed.map(end -> retype(key, end)).orElse(null)));
    }

    private boolean canTake(Origin origin, Type type) {
        return Reshaping.canRetype(origin)
                && Casts.exists(origin.type(), type)
                && Casts.exists(type, origin.type())
                && analysis.probes().count(origin.everyRow(), losesIn(origin.column(), type)) == 0;
    }

    private Fix retype(TracedKey key, TracedKey.End changed) {
        Draft draft = new Draft(analysis);
        draft.reshape(changed.origin().source())
                .retype(changed.origin().field(), key.opposite(changed).origin().type());
        key.equation(analysis, changed)
                .ifPresent(equation -> Stream.of(equation.one(), equation.other())
                        .forEach(term -> {
                            if (term instanceof SqlExpression.Conversion cast) {
                                draft.replace(cast, analysis.written().text(cast.operand()));
                            }
                        }));
        return draft.fix();
    }
}
