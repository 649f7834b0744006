package dev.tenon.expression;

import static dev.tenon.expression.Comparison.Operator.EQUAL;
import static dev.tenon.expression.Comparison.Operator.GREATER;
import static dev.tenon.expression.Comparison.Operator.LESS;
import static dev.tenon.expression.Comparison.Operator.LESS_OR_EQUAL;
import static dev.tenon.expression.Evaluation.ENVIRONMENT;
import static dev.tenon.expression.Evaluation.literal;
import static dev.tenon.expression.TypedExpressions.compare;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What typing and folding make of expressions, as printed, and which of them the ranges of a table rule out. */
class RewritingTest {
    private static final Column SIZE = new Column(0, "size", INTEGER);
    private static final Column PRICE = new Column(1, "price", Type.decimal(15, 2));
    private static final Column DAY = new Column(2, "day", DATE);
    private static final Column NAME = new Column(3, "name", VARCHAR);

    private static final Map<Column, ValueRange> RANGES = Map.of(
            SIZE, new ValueRange(10L, 20L, false, true),
            PRICE, ValueRange.ONLY_NULLS,
            DAY, new ValueRange(LocalDate.of(2020, 1, 1), LocalDate.of(2020, 1, 31), true, true),
            NAME, new ValueRange("cat", "dog", true, true));

    @TestFactory
    Stream<DynamicTest> foldsAndPrints() {
        Expression cutoff = call("-", literal(DATE, "1998-12-01"), call("to_days", integer(90)));
        return Stream.of(
                        entry("price < 24.00", compare(LESS, PRICE, integer(24))),
                        entry("size < 3", compare(LESS_OR_EQUAL, SIZE, literal(Type.decimal(2, 1), "2.5"))),
                        entry("-3 < size", compare(LESS, literal(Type.decimal(2, 1), "-2.5"), SIZE)),
                        entry(
                                "CAST(size AS DECIMAL(11,1)) = 2.5",
                                compare(EQUAL, SIZE, literal(Type.decimal(2, 1), "2.5"))),
                        entry("CAST(size AS BIGINT) < 3000000000", compare(LESS, SIZE, literal(BIGINT, "3000000000"))),
                        entry("day < DATE '2020-01-01'", compare(LESS, DAY, text("2020-01-01"))),
                        entry("day <= DATE '1998-09-02'", compare(LESS_OR_EQUAL, DAY, cutoff)),
                        entry("day <= DATE '2020-01-01'", compare(LESS, DAY, literal(TIMESTAMP, "2020-01-01 10:00"))),
                        entry("day = DATE '2024-02-29'", compare(EQUAL, DAY, call("current_date"))),
                        entry("name NOT LIKE 'it''s%'", new Not(call("like", NAME, text("it's%")))),
                        entry("size IN (1, 2)", TypedExpressions.in(SIZE, List.of(integer(1), text("2"), integer(1)))),
                        entry("price * (1.00 - price)", call("*", PRICE, call("-", integer(1), PRICE))),
                        entry("size - (size - -1)", call("-", SIZE, call("-", SIZE, integer(-1)))),
                        entry("-(-size)", call("-", call("-", SIZE))),
                        entry("size + 1 // 0", call("+", SIZE, call("//", integer(1), integer(0)))),
                        entry("NULL", call("+", SIZE, Literal.nullOf(Type.NULL))),
                        entry("size", call("if", compare(LESS, integer(1), integer(2)), SIZE, integer(0))),
                        entry("coalesce(size, 1)", call("coalesce", Literal.nullOf(Type.NULL), SIZE, integer(1), SIZE)),
                        entry("name IS NOT NULL", new And(List.of(Literal.TRUE, new Not(new IsNull(NAME))))),
                        entry("random() < 0.5", compare(LESS, call("random"), text("0.5"))))
                .map(example -> DynamicTest.dynamicTest(
                        example.getKey(),
                        () -> assertThat(ExpressionPrinter.print(ConstantFolder.fold(example.getValue(), ENVIRONMENT)))
                                .isEqualTo(example.getKey())));
    }

    @Test
    void prunesWhatTheRangesRuleOut() {
        assertThat(List.of(
                        compare(LESS, SIZE, integer(10)),
                        new Not(compare(LESS_OR_EQUAL, SIZE, integer(20))),
                        compare(GREATER, SIZE, literal(DOUBLE, "20.5")),
                        TypedExpressions.in(SIZE, List.of(integer(9), integer(21))),
                        new Not(TypedExpressions.in(SIZE, List.of(integer(1), Literal.nullOf(Type.NULL)))),
                        new Or(List.of(new IsNull(SIZE), compare(EQUAL, PRICE, PRICE))),
                        compare(GREATER, DAY, literal(TIMESTAMP_TZ, "2020-02-03 00:00Z")),
                        call("like", NAME, text("b%t")),
                        call("starts_with", NAME, text("dogs"))))
                .noneMatch(condition -> RangePruner.mayMatch(condition, RANGES::get));
    }

    @Test
    void keepsWhatTheRangesAllow() {
        assertThat(List.of(
                        compare(LESS_OR_EQUAL, SIZE, integer(10)),
                        compare(LESS, TypedExpressions.cast(SIZE, VARCHAR, false), text("0")),
                        compare(GREATER, DAY, literal(TIMESTAMP_TZ, "2020-01-31 05:00Z")),
                        new IsNull(PRICE),
                        call("like", NAME, text("c_")),
                        call("like", NAME, text("%z")),
                        new Not(call("like", NAME, text("b%")))))
                .allMatch(condition -> RangePruner.mayMatch(condition, RANGES::get));
    }

    private static Expression call(String name, Expression... arguments) {
        return TypedExpressions.call(name, List.of(arguments));
    }

    private static Expression integer(long value) {
        return new Literal(INTEGER, value);
    }

    private static Expression text(String value) {
        return new Literal(VARCHAR, value);
    }
}
