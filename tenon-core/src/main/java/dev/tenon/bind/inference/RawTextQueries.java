package dev.tenon.bind.inference;

import dev.tenon.bind.inference.ColumnLineage.Field;
import dev.tenon.bind.inference.ColumnLineage.Origins;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.Projection;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The probe queries of {@link InferredTypeCheck}, over the raw text of a file's columns. Each returns an example of
 * what reading the text as a number would lose, if there is one.
 */
public record RawTextQueries(Function<LogicalPlan, List<Batch>> runner, ColumnFactory factory) {
    /** The digits of a BIGINT. */
    private static final int LONG_DIGITS = 19;

    /** A plan, with the expressions for a column's value and its raw text. */
    private record RawColumn(LogicalPlan plan, Expression value, Expression text) {}

    /** Two spellings of one number. If there are two sides, the number must occur on both. */
    Optional<List<String>> collision(List<Origins> sides) {
        return collision(sides, value -> new Not(new IsNull(value)));
    }

    /** Two spellings of one number that has a fraction. */
    Optional<List<String>> fractionCollision(Origins numbers) {
        return collision(List.of(numbers), value -> {
            Expression whole = TypedExpressions.call("trunc", List.of(value));
            return differ(value, TypedExpressions.cast(whole, value.type(), false));
        });
    }

    private Optional<List<String>> collision(List<Origins> sides, UnaryOperator<Expression> condition) {
        Type type = commonType(sides);
        List<LogicalPlan> inputs = new ArrayList<>();
        for (int side = 0; side < sides.size(); side++) {
            for (RawColumn cells : cellsOf(sides.get(side))) {
                Expression text = TypedExpressions.call("trim", List.of(cells.text()));
                Projection row = new Projection(cells.plan(), factory);
                row.add(TypedExpressions.cast(cells.value(), type, true), "value");
                // A decimal comma does not make a different key.
                row.add(TypedExpressions.call("replace", List.of(text, constant(","), constant("."))), "spelling");
                row.add(text, "text");
                row.add(new Literal(Type.BIGINT, (long) side), "side");
                inputs.add(row.plan());
            }
        }
        List<Column> columns =
                inputs.get(0).columns().stream().map(factory::copy).toList();
        LogicalPlan all = inputs.size() == 1
                ? inputs.get(0)
                : new LogicalSetOperation(LogicalSetOperation.Kind.UNION, true, inputs, columns);
        Column value = all.columns().get(0);
        List<AggregateCall> bounds = all.columns().stream()
                .skip(1)
                .flatMap(column -> Stream.of(AggregateFunction.MIN, AggregateFunction.MAX)
                        .map(function -> new AggregateCall(
                                factory.copy(column), function, List.of(column), false, Literal.TRUE)))
                .toList();
        List<Column> found = bounds.stream().map(AggregateCall::column).toList();
        Expression onBothSides = sides.size() == 1 ? Literal.TRUE : differ(found.get(4), found.get(5));
        return first(
                new LogicalAggregate(new LogicalFilter(all, condition.apply(value)), List.of(value), bounds),
                Expressions.and(List.of(differ(found.get(0), found.get(1)), onBothSides)),
                List.of(found.get(2), found.get(3)));
    }

    /** A raw value, and the different text that its number is cast to. */
    Optional<List<String>> respelling(Field field) {
        RawColumn cells = written(field);
        Expression text = TypedExpressions.call("trim", List.of(cells.text()));
        Expression printed = TypedExpressions.cast(cells.value(), Type.VARCHAR, false);
        return first(cells.plan(), differ(text, printed), List.of(text, printed));
    }

    /** A value of a VARCHAR column that is not a number. */
    Optional<String> nonNumber(Field field) {
        RawColumn cells = textOf(field);
        Expression fails = new IsNull(TypedExpressions.cast(cells.text(), Type.DOUBLE, true));
        return first(
                        cells.plan(),
                        Expressions.and(List.of(new Not(new IsNull(cells.text())), fails)),
                        List.of(cells.text()))
                .map(texts -> texts.get(0));
    }

    private Optional<List<String>> first(LogicalPlan rows, Expression condition, List<Expression> texts) {
        Projection result = new Projection(new LogicalFilter(rows, condition), factory);
        texts.forEach(text -> result.add(text, "text"));
        return runner.apply(new LogicalLimit(result.plan(), 0, 1)).stream()
                .filter(batch -> batch.size() > 0)
                .findFirst()
                .map(batch -> IntStream.range(0, texts.size())
                        .mapToObj(column -> String.valueOf(Vectors.get(Type.VARCHAR, batch.column(column), 0)))
                        .toList());
    }

    private List<RawColumn> cellsOf(Origins side) {
        List<RawColumn> cells = new ArrayList<>();
        side.numbers().forEach(field -> cells.add(written(field)));
        side.texts().forEach(field -> cells.add(textOf(field)));
        if (!side.constants().isEmpty()) {
            Column text = factory.create("constant", Type.VARCHAR);
            List<List<Expression>> rows = side.constants().stream()
                    .map(each -> List.of(constant(each)))
                    .toList();
            cells.add(new RawColumn(new LogicalValues(List.of(text), rows), text, text));
        }
        return cells;
    }

    private RawColumn textOf(Field field) {
        Column text = factory.create(field.name(), Type.VARCHAR);
        Alias alias = new Alias(field.source().name(), factory.nextId());
        return new RawColumn(
                new LogicalScan(field.source(), alias, List.of(text), List.of(field.position())), text, text);
    }

    private RawColumn written(Field field) {
        LogicalPlan scan = BoundQuery.scanning(
                        field.source().withRawText(field.name()).orElseThrow(), field.name(), factory)
                .plan();
        return new RawColumn(scan, scan.columns().get(0), scan.columns().get(1));
    }

    /** DOUBLE if any side is DOUBLE. Otherwise a DECIMAL that holds every side, with the largest scale that fits. */
    private static Type commonType(List<Origins> sides) {
        List<Type> types = sides.stream()
                .flatMap(side -> side.numbers().stream())
                .map(Field::type)
                .toList();
        int scale = types.stream().mapToInt(Type::scale).max().orElse(0);
        boolean isWide = types.stream().anyMatch(type -> type.storage() != Type.BIGINT.storage());
        return types.contains(Type.DOUBLE)
                ? Type.DOUBLE
                : Type.decimal(Type.MAX_PRECISION, isWide ? scale : Type.MAX_PRECISION - LONG_DIGITS);
    }

    private static Expression differ(Expression one, Expression other) {
        return new Comparison(Comparison.Operator.NOT_EQUAL, one, other);
    }

    private static Expression constant(String text) {
        return new Literal(Type.VARCHAR, text);
    }
}
