package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Lists;
import dev.tenon.type.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds join keys that are computed for every row. Simple arithmetic is reported only if it keeps a runtime filter from
 * reducing a large table.
 */
record WrappedKeyCheck(QueryAnalysis analysis) {
    /** A side that has this many times the join's rows would have gained from a runtime filter. */
    private static final int SELECTIVE = 10;

    List<Finding> find() {
        return Checks.each(Lists.filter(TracedKey.all(analysis), key -> !KeyTypeCheck.converts(key)), this::check);
    }

    private Optional<Finding> check(TracedKey key) {
        List<TracedKey.Operand> costly = Lists.filter(
                key.operands(),
                operand -> !operand.bare()
                        && analysis.isSignificant(key.rowsOf(operand))
                        && (!isArithmetic(operand.value())
                                || (operand.side().rows()
                                                > SELECTIVE * key.join().rows()
                                        && operand.side().rows()
                                                > SELECTIVE
                                                        * key.opposite(operand)
                                                                .side()
                                                                .rows())));
        List<FunctionOfColumn> wrappedColumns = costly.stream()
                .flatMap(operand -> FunctionOfColumn.of(analysis, operand.origin(), operand.value()).stream())
                .toList();
        if (wrappedColumns.isEmpty()) {
            return Optional.empty();
        }
        FixBuilder builder = new FixBuilder(analysis);
        StringBuilder evidence = new StringBuilder(Finding.sentence(
                "%s computes %s for %s rows, where no index can work, and gives %s.",
                key.join(),
                String.join(" and ", Lists.map(wrappedColumns, FunctionOfColumn::text)),
                costly.stream().mapToLong(key::rowsOf).sum(),
                key.join().rows()));
        for (FunctionOfColumn wrapped : wrappedColumns) {
            if (wrapped.changesNothing()) {
                wrapped.unwrap(builder);
                evidence.append(Finding.sentence(" It changes no value that %s has now.", wrapped.origin()));
            } else {
                wrapped.store(builder);
            }
        }
        return Optional.of(
                new Finding(Finding.Kind.WRAPPED_KEY, key.timeShare(), evidence.toString(), builder.build()));
    }

    private static boolean isArithmetic(Expression value) {
        return !Expressions.anyNode(
                value,
                part -> part.type().storage() == Storage.BYTES
                        || (part instanceof Call call
                                && !Set.of("+", "-", "*", "%")
                                        .contains(call.function().name())));
    }
}
