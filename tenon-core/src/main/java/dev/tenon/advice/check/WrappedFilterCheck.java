package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.source.Split;
import dev.tenon.expression.And;
import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.RangePruner;
import dev.tenon.profile.Counter;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;

/** Finds filters that scan a whole table only because a function wraps its sort, partition or index column. */
record WrappedFilterCheck(QueryAnalysis analysis) {
    /** A filter must pass at most one row in so many. */
    private static final int SELECTIVE = 4;

    List<Finding> find() {
        return Checks.each(
                analysis.queryText().expressions(SqlExpression.Predicate.class),
                test -> testedOperand(test).flatMap(operand -> check(test, operand)));
    }

    /** The operand that a comparison, BETWEEN or IN list tests. Empty for any other predicate. */
    private Optional<SqlExpression> testedOperand(SqlExpression test) {
        if (test instanceof SqlExpression.Comparison compare) {
            return Optional.of(
                    analysis.queryText().columns(compare.left()).isEmpty() ? compare.right() : compare.left());
        } else if (test instanceof SqlExpression.Between between) {
            return Optional.of(between.operand());
        }
        return test instanceof SqlExpression.InList in ? Optional.of(in.operand()) : Optional.empty();
    }

    private Optional<Finding> check(SqlExpression test, SqlExpression operand) {
        Expression condition = analysis.queryText().sourceMap().valueOf(test).orElseThrow();
        ScannedColumn origin = analysis.lineage().originOf(condition).orElse(null);
        if (origin == null || !Expressions.columnsOf(condition).contains(origin.column())) {
            return Optional.empty();
        }
        long read = analysis.counter(origin.scan(), Counter.ROWS_READ);
        FunctionOfColumn wrapped = analysis.queryText()
                .sourceMap()
                .valueOf(operand)
                .flatMap(value -> FunctionOfColumn.of(analysis, origin, value))
                .orElse(null);
        if (wrapped == null
                || !analysis.isSignificant(read)
                || origin.scan().filters().stream()
                        .noneMatch(filter -> Expressions.anyNode(filter, part -> hides(part, origin.column())))) {
            return Optional.empty();
        }
        long passed = analysis.diagnostics().count(origin.fullScan(), condition);
        if (SELECTIVE * passed > read) {
            return Optional.empty();
        }
        return fix(test, condition, wrapped, read)
                .map(fix -> new Finding(
                        Finding.Kind.WRAPPED_FILTER,
                        analysis.run().timeShare(analysis.executedScans(origin.scan())),
                        Finding.sentence(
                                "%s rows of %s are read for the %s that pass %s. With the column bare, the rest are skipped unread.",
                                read,
                                origin.table().alias(),
                                passed,
                                analysis.queryText().text(test)),
                        fix));
    }

    private static boolean hides(Expression part, Column column) {
        return (part instanceof Call || part instanceof Cast || part instanceof Coalesce)
                && part.children().contains(column);
    }

    private Optional<Fix> fix(SqlExpression test, Expression condition, FunctionOfColumn wrapped, long read) {
        ScannedColumn origin = wrapped.origin();
        FixBuilder builder = new FixBuilder(analysis);
        Optional<Expression> bare = new SargableRewrite(
                        origin.column(), analysis.sandbox().context().environment())
                .of(condition, wrapped.value());
        if (bare.isPresent()) {
            String text = ExpressionPrinter.sql(bare.get(), column -> origin.sql());
            return enablesPruning(origin, bare.get(), read)
                    ? Optional.of(builder.replace(test, bare.get() instanceof And ? "(" + text + ")" : text)
                            .build())
                    : Optional.empty();
        } else if (wrapped.changesNothing()) {
            wrapped.unwrap(builder);
            Expression plain =
                    Expressions.rewrite(condition, part -> part.equals(wrapped.value()) ? origin.column() : part);
            return enablesPruning(origin, plain, read) ? Optional.of(builder.build()) : Optional.empty();
        } else if (isIndexed(origin) && isLookup(condition)) {
            builder.rebuild(origin.table()).index(List.of(wrapped.store(builder)));
            return Optional.of(builder.build());
        }
        return Optional.empty();
    }

    private static boolean enablesPruning(ScannedColumn origin, Expression bare, long read) {
        Layout layout = origin.table().definition().layout();
        boolean placed = layout.partitioning().fields().contains(origin.field())
                || layout.bucketing().fields().equals(List.of(origin.field()));
        long left = origin.scan().source().splits().stream()
                .filter(split -> RangePruner.mayMatch(bare, column -> split.range(origin.field())))
                .mapToLong(Split::rowCount)
                .sum();
        return 2 * left <= read || (isLookup(bare) && (placed || isIndexed(origin)));
    }

    private static boolean isLookup(Expression condition) {
        return condition instanceof InList
                || (condition instanceof Comparison comparison && comparison.operator() == Comparison.Operator.EQUAL);
    }

    private static boolean isIndexed(ScannedColumn origin) {
        return MissingIndexCheck.hasIndexOn(origin.table().definition(), List.of(origin.field()));
    }
}
