package dev.tenon.expression;

import static dev.tenon.expression.Evaluation.ENVIRONMENT;
import static dev.tenon.expression.Evaluation.literal;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random trees of conditions and choices, against a row-at-a-time reading of SQL's three-valued logic. */
class ConditionTest {
    private static final List<Column> LAYOUT = List.of(
            new Column(0, "i", INTEGER),
            new Column(1, "j", BIGINT),
            new Column(2, "d", DOUBLE),
            new Column(3, "w", Type.decimal(30, 1)),
            new Column(4, "s", VARCHAR),
            new Column(5, "t", VARCHAR));

    @Property(tries = 600, seed = "1")
    void filtersProjectionsFoldingAndPruningAgree(@ForAll long seed) {
        Random random = new Random(seed);
        Expression condition = condition(random, 3);
        List<List<Literal>> rows = Stream.generate(() -> LAYOUT.stream()
                        .map(column -> constant(random, column.type()))
                        .toList())
                .limit(1 + random.nextInt(random.nextBoolean() ? 3 : 60))
                .toList();
        List<String> expected = rows.stream()
                .map(row -> Evaluation.text(BOOLEAN, interpret(condition, row)))
                .toList();
        Batch batch = Evaluation.batch(LAYOUT, rows, random.nextBoolean());

        for (Expression form : List.of(condition, ConstantFolder.fold(condition, ENVIRONMENT))) {
            String sql = ExpressionPrinter.print(form);
            assertThat(Evaluation.project(form, LAYOUT, batch)).as(sql).isEqualTo(expected);
            assertThat(Evaluation.select(form, LAYOUT, batch)).as(sql).isEqualTo(Evaluation.rowsWith("true", expected));
            assertThat(Evaluation.select(new Not(form), LAYOUT, batch))
                    .as(sql)
                    .isEqualTo(Evaluation.rowsWith("false", expected));
            assertThat(RangePruner.mayMatch(form, column -> rangeOf(column, rows)) || !expected.contains("true"))
                    .as(sql)
                    .isTrue();
        }
    }

    private static Expression condition(Random random, int depth) {
        Type type = LAYOUT.get(random.nextInt(LAYOUT.size())).type();
        Comparison.Operator operator =
                Comparison.Operator.values()[random.nextInt(Comparison.Operator.values().length)];
        return switch (random.nextInt(depth <= 0 ? 4 : 9)) {
            case 0, 1 -> new Comparison(operator, value(random, type, depth - 1), value(random, type, depth - 1));
            case 2 -> new IsNull(value(random, type, depth - 1));
            case 3 -> new InList(value(random, type, depth - 1), several(random, () -> constant(random, type)));
            case 4, 5 -> new And(several(random, () -> condition(random, depth - 1)));
            case 6 -> new Or(several(random, () -> condition(random, depth - 1)));
            case 7 -> new Not(condition(random, depth - 1));
            default -> new Comparison(operator, condition(random, depth - 1), condition(random, depth - 1));
        };
    }

    private static Expression value(Random random, Type type, int depth) {
        List<Column> columns =
                LAYOUT.stream().filter(column -> column.type().equals(type)).toList();
        return switch (random.nextInt(depth <= 0 ? 2 : 5)) {
            case 0 -> constant(random, type);
            case 2 -> new Coalesce(several(random, () -> value(random, type, depth - 1)));
            case 3 ->
                new Case(
                        several(
                                random,
                                () -> new Case.When(condition(random, depth - 1), value(random, type, depth - 1))),
                        value(random, type, depth - 1));
            default -> columns.get(random.nextInt(columns.size()));
        };
    }

    private static Literal constant(Random random, Type type) {
        List<String> texts = switch (type.kind()) {
            case BIGINT -> List.of("0", "1", "-9223372036854775808", "9223372036854775807");
            case DOUBLE -> List.of("0", "-0.0", "-1.5", "nan", "inf");
            case DECIMAL -> List.of("0", "-1.5", "99999999999999999999999.9");
            case VARCHAR -> List.of("", "a", "ab", "é", "a longer string");
            default -> List.of("-1", "0", "1", "2", "70");
        };
        return literal(type, random.nextInt(7) == 0 ? null : texts.get(random.nextInt(texts.size())));
    }

    private static <T> List<T> several(Random random, Supplier<T> supplier) {
        return Stream.generate(supplier).limit(2 + random.nextInt(2)).toList();
    }

    private static Object interpret(Expression expression, List<Literal> row) {
        if (expression instanceof Column column) {
            return row.get(column.id()).value();
        }
        if (expression instanceof Literal literal) {
            return literal.value();
        }
        if (expression instanceof InList in) {
            Stream<Expression> equalities = in.constants().stream()
                    .map(constant -> new Comparison(Comparison.Operator.EQUAL, in.input(), constant));
            return interpret(new Or(equalities.toList()), row);
        }
        List<Object> values = expression.children().stream()
                .map(child -> interpret(child, row))
                .toList();
        if (expression instanceof And || expression instanceof Or) {
            Boolean deciding = expression instanceof Or;
            return values.contains(deciding) ? deciding : values.contains(null) ? null : (Object) !deciding;
        }
        if (expression instanceof Comparison comparison) {
            return compare(comparison, values.get(0), values.get(1));
        }
        if (expression instanceof Case) {
            int part = 0;
            while (part < values.size() - 1 && !Boolean.TRUE.equals(values.get(part))) {
                part += 2;
            }
            return values.get(Math.min(part + 1, values.size() - 1));
        }
        if (expression instanceof Not) {
            return values.get(0) == null ? null : !(Boolean) values.get(0);
        }
        return expression instanceof IsNull
                ? (Object) (values.get(0) == null)
                : values.stream().filter(Objects::nonNull).findFirst().orElse(null);
    }

    private static Boolean compare(Comparison comparison, Object left, Object right) {
        if (left == null || right == null) {
            return switch (comparison.operator()) {
                case NOT_DISTINCT -> Objects.equals(left, right);
                case DISTINCT -> !Objects.equals(left, right);
                default -> null;
            };
        }
        int order = Values.compare(comparison.left().type(), left, right);
        return switch (comparison.operator()) {
            case EQUAL, NOT_DISTINCT -> order == 0;
            case NOT_EQUAL, DISTINCT -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    private static ValueRange rangeOf(Column column, List<List<Literal>> rows) {
        return rows.stream()
                .map(row -> row.get(column.id()).value())
                .map(value -> value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true))
                .reduce((one, other) -> one.union(column.type(), other))
                .orElseThrow();
    }
}
