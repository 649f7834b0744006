package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.TableRebuild;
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
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds join keys of different types, which are cast for every row, and text keys that match too much when compared as
 * numbers.
 */
record KeyTypeCheck(QueryAnalysis analysis) {
    List<Finding> find() {
        return Checks.each(Lists.filter(TracedKey.all(analysis), KeyTypeCheck::converts), this::check);
    }

    /** A predicate that is true if casting the column to the type and back changes its value. */
    static Expression failsRoundTrip(Column column, Type type) {
        return new Comparison(
                Comparison.Operator.DISTINCT, new Cast(new Cast(column, type, true), column.type(), true), column);
    }

    static boolean converts(TracedKey key) {
        return key.operands().stream().allMatch(operand -> operand.withoutCasts() instanceof Column)
                && !key.operands().stream().allMatch(TracedKey.Operand::bare)
                && !key.probe().origin().type().equals(key.build().origin().type());
    }

    private Optional<Finding> check(TracedKey key) {
        return key.operands().stream()
                .filter(operand -> operand.origin().type().equals(Type.VARCHAR)
                        && (operand.value().type().isNumeric()
                                || operand.value().type().equals(Type.DECFLOAT))
                        && analysis.queryText().occurrencesOf(operand.value()).isEmpty())
                .findFirst()
                .flatMap(text -> textMatchedAsNumbers(key, text))
                .or(() -> conversion(key));
    }

    private Optional<Finding> textMatchedAsNumbers(TracedKey key, TracedKey.Operand operand) {
        ScannedColumn text = operand.origin();
        ScannedColumn number = key.opposite(operand).origin();
        Expression nonCanonical = Expressions.and(List.of(
                failsRoundTrip(text.column(), number.type()),
                new Not(new IsNull(new Cast(new Cast(text.column(), Type.DECFLOAT, true), number.type(), true)))));
        long rows = analysis.diagnostics().count(text.fullScan(), nonCanonical);
        if (rows == 0) {
            return Optional.empty();
        }
        Literal example =
                new Literal(Type.VARCHAR, analysis.diagnostics().example(text.fullScan(), text.column(), nonCanonical));
        Object plain = ConstantFolder.evaluate(
                        new Cast(new Cast(example, number.type(), true), Type.VARCHAR, true),
                        analysis.sandbox().context().environment())
                .value();
        FixBuilder builder = new FixBuilder(analysis);
        UnaryOperator<String> asText = value -> "CAST(" + value + " AS VARCHAR)";
        Optional<Fix> fix = key.findEquality(analysis, operand)
                .map(equality -> builder.replace(
                                equality.other(),
                                asText.apply(analysis.queryText().text(equality.other())))
                        .build())
                .or(() -> Optional.ofNullable(number.table().item())
                        .map(item -> builder.wrapColumn(number, asText).build()));
        return Optional.of(new Finding(
                Finding.Kind.TEXT_MATCHED_AS_NUMBERS,
                1,
                Finding.sentence(
                        "%s is text and %s is %s, so they are compared as numbers, and %s matches what %s does. Rows of %s with such a spelling: %s. The fix compares them as text.",
                        text,
                        number,
                        number.type(),
                        analysis.sqlLiteral(Type.VARCHAR, example.value()),
                        analysis.sqlLiteral(Type.VARCHAR, plain),
                        text.table().alias(),
                        rows),
                fix.orElse(null)));
    }

    private Optional<Finding> conversion(TracedKey key) {
        long converted = key.operands().stream()
                .filter(operand -> !operand.bare())
                .mapToLong(key::rowsOf)
                .sum();
        if (!analysis.isSignificant(key.rows())) {
            return Optional.empty();
        }
        // Prefer to keep an integer key. Otherwise retype the side that is now cast for every row.
        Optional<TracedKey.Operand> changed = key.operands().stream()
                .sorted(Comparator.comparing((TracedKey.Operand operand) ->
                                operand.origin().type().isInteger())
                        .thenComparing(TracedKey.Operand::bare))
                .filter(operand -> canRetypeLosslessly(
                        operand.origin(), key.opposite(operand).origin().type()))
                .findFirst();
        if (changed.isEmpty() && !analysis.isSignificant(converted)) {
            return Optional.empty();
        }
        String evidence = Finding.sentence(
                "%s is %s and %s is %s, so %s keys are compared as %s, and %s of them converted first. No index works through that.",
                key.probe().origin(),
                key.probe().origin().type(),
                key.build().origin(),
                key.build().origin().type(),
                key.rows(),
                key.key().probe().type(),
                converted);
        return Optional.of(new Finding(
                Finding.Kind.KEY_TYPES,
                key.timeShare(),
                evidence + changed.map(operand -> "").orElse(" Neither column can take the other's type without loss."),
                changed.map(operand -> retype(key, operand)).orElse(null)));
    }

    private boolean canRetypeLosslessly(ScannedColumn origin, Type type) {
        return TableRebuild.canRetype(origin)
                && Casts.exists(origin.type(), type)
                && Casts.exists(type, origin.type())
                && analysis.diagnostics().count(origin.fullScan(), failsRoundTrip(origin.column(), type)) == 0;
    }

    private Fix retype(TracedKey key, TracedKey.Operand changed) {
        FixBuilder builder = new FixBuilder(analysis);
        builder.rebuild(changed.origin().table())
                .retype(changed.origin().field(), key.opposite(changed).origin().type());
        key.findEquality(analysis, changed)
                .ifPresent(equality -> Stream.of(equality.one(), equality.other())
                        .forEach(expression -> {
                            if (expression instanceof SqlExpression.Cast cast) {
                                builder.replace(cast, analysis.queryText().text(cast.operand()));
                            }
                        }));
        return builder.build();
    }
}
