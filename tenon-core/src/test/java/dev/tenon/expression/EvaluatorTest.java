package dev.tenon.expression;

import static dev.tenon.expression.Comparison.Operator.EQUAL;
import static dev.tenon.expression.Comparison.Operator.GREATER;
import static dev.tenon.expression.Evaluation.ENVIRONMENT;
import static dev.tenon.expression.Evaluation.literal;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the evaluator promises beyond values: laziness, sharing, dictionaries and sizes. */
class EvaluatorTest {
    private static final Column NUMBER = new Column(0, "n", BIGINT);
    private static final Column TEXT = new Column(1, "s", VARCHAR);
    private static final BytesVector ENTRIES = (BytesVector) Vectors.of(VARCHAR, List.of("10", "oops", "30"));

    @Test
    void aGuardedPartIsNotComputedEvenWhenItIsShared() {
        Expression quotient = call("//", integer(6), NUMBER);
        Expression positive = TypedExpressions.compare(GREATER, NUMBER, integer(0));
        Expression guarded = call("if", positive, call("+", quotient, quotient), integer(-1));
        Expression both = new And(List.of(positive, TypedExpressions.compare(EQUAL, quotient, integer(3))));

        assertThat(Evaluation.project(guarded, List.of(NUMBER), numbers(3))).containsExactly("-1", "12", "6");
        assertThat(Evaluation.project(both, List.of(NUMBER), numbers(3))).containsExactly("false", "false", "true");
        assertThat(Evaluation.select(both, List.of(NUMBER), numbers(3))).containsExactly(2);
        assertThat(Evaluation.project(call("coalesce", NUMBER, quotient), List.of(NUMBER), numbers(2)))
                .containsExactly("0", "1");
    }

    @Test
    void equalExpressionsShareAVectorButRandomOnesDoNot() {
        Expression twice = call("*", NUMBER, integer(2));
        Expression random = call("random");
        List<Expression> expressions = List.of(twice, twice, random, random, call("abs", random));

        Batch result = new Projector(expressions, List.of(NUMBER), ENVIRONMENT).project(numbers(1), new Scratch());

        assertThat(result.column(1)).isSameAs(result.column(0));
        assertThat(IntStream.range(2, 5).mapToObj(index -> Vectors.get(DOUBLE, result.column(index), 0)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aDictionaryEntryFailsOnlyTheRowsThatUseIt() {
        Projector projector =
                new Projector(List.of(TypedExpressions.cast(TEXT, INTEGER, false)), List.of(TEXT), ENVIRONMENT);

        assertThat(Evaluation.project(projector, INTEGER, coded(0, 2, 2, 0))).containsExactly("10", "30", "30", "10");
        assertThatThrownBy(() -> projector.project(coded(1), new Scratch()))
                .hasMessage("Cannot cast 'oops' to INTEGER");
    }

    @Test
    void stringsFromOneDictionaryKeepOneDictionary() {
        Projector projector = new Projector(List.of(call("upper", TEXT)), List.of(TEXT), ENVIRONMENT);

        DictionaryVector first = (DictionaryVector)
                projector.project(coded(0, 1, 2, 0), new Scratch()).column(0);
        DictionaryVector second =
                (DictionaryVector) projector.project(coded(1), new Scratch()).column(0);

        assertThat(second.dictionary()).isEqualTo(first.dictionary());
        assertThat(Vectors.get(VARCHAR, second, 0)).isEqualTo("OOPS");
    }

    @Test
    void oneProjectorServesBatchesOfEverySize() {
        Projector projector =
                new Projector(List.of(call("||", NUMBER, literal(VARCHAR, "!"))), List.of(NUMBER), ENVIRONMENT);
        for (int size : List.of(1, 0, Rows.MAX_BATCH_SIZE, 3)) {
            assertThat(Evaluation.project(projector, VARCHAR, numbers(size)))
                    .isEqualTo(
                            IntStream.range(0, size).mapToObj(row -> row + "!").toList());
        }
    }

    @Test
    @Tag("slow")
    void inTakesAHundredThousandValuesDenseOrSparse() {
        for (int step : List.of(3, 20_011)) {
            List<Expression> candidates = LongStream.range(0, 100_000)
                    .mapToObj(index -> integer(index * step))
                    .toList();
            assertThat(Evaluation.select(TypedExpressions.in(NUMBER, candidates), List.of(NUMBER), numbers(50_000)))
                    .isEqualTo(IntStream.iterate(0, row -> row < 50_000, row -> row + step)
                            .boxed()
                            .toList());
        }
    }

    private static Expression call(String name, Expression... arguments) {
        return TypedExpressions.call(name, List.of(arguments));
    }

    private static Expression integer(long value) {
        return new Literal(INTEGER, value);
    }

    private static Batch numbers(int count) {
        return Batch.of(
                count, List.of(new LongVector(count, LongStream.range(0, count).toArray(), null)));
    }

    private static Batch coded(int... ids) {
        return Batch.of(ids.length, List.of(new DictionaryVector(ids.length, ids, ENTRIES, null)));
    }
}
