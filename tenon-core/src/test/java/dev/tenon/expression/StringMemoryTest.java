package dev.tenon.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.function.cast.Casts;
import dev.tenon.session.Database;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No evaluation builds long strings outside the memory limit. */
class StringMemoryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "length(repeat(s, 3000000)) = 1",
                "length(lpad(s, 3000000, 'x')) = 1",
                "length(replace(repeat(s, 2000), s, repeat('y', 2000))) = 1",
                "length(regexp_replace(repeat(s, 2000), '.+', repeat('\\0', 2000))) = 1",
                "n = 7 OR length(repeat(s, 3000000)) = 1",
                "length(repeat('x', 2000000000)) = n"
            })
    void aValueThatIsTooLargeNamesTheLimit(String condition) {
        try (Database database = Database.open();
                Session session = database.openSession()) {
            session.set("memory_limit", "4MB");
            String query =
                    "SELECT count(*) FROM (SELECT range AS n, range::VARCHAR AS s FROM range(3)) WHERE " + condition;
            assertThatThrownBy(() -> session.execute(query).buffer()).hasMessageContaining("memory_limit of 4MB");
        }
    }

    /** Some 200 rows pass, with a standard deviation of 14. */
    @ParameterizedTest
    @ValueSource(strings = {"", "n < 0 OR "})
    void aRetriedSliceKeepsItsRandomNumbers(String disjunct) {
        try (Database database = Database.open();
                Session session = database.openSession();
                Result result = session.execute("SELECT count(*) FROM range(1000, 5000) r(n) WHERE " + disjunct
                        + "CASE WHEN random() < 0.05 THEN ends_with(repeat(n || '', 700000), n || '') END")) {
            assertThat(result.next()).isTrue();
            assertThat(result.getLong(0)).isBetween(100L, 300L);
        }
    }

    @Test
    void aConstantThatIsTooLargeIsNotComputed() {
        Expression huge = repeat(new Literal(Type.VARCHAR, "x"), 2_000_000_000L);
        assertThat(ConstantFolder.fold(huge, Casts.UTC_ENVIRONMENT)).isEqualTo(huge);
    }

    @Test
    void theLongConstantsOfAStatementShareOneLimit() {
        Literal letter = new Literal(Type.VARCHAR, "x");
        Expression large = repeat(letter, Runtime.getRuntime().maxMemory() / 256);
        UnaryOperator<Expression> folder = ConstantFolder.forStatement(Casts.UTC_ENVIRONMENT);

        long folded = IntStream.range(0, 300)
                .filter(constant -> folder.apply(large) instanceof Literal)
                .count();

        assertThat(folded).isBetween(1L, 8L);
        assertThat(folder.apply(repeat(letter, 3))).isEqualTo(new Literal(Type.VARCHAR, "xxx"));
    }

    @Test
    void onlySmallResultsAreCachedForADictionary() {
        assertThat(repeatDictionary(10)).isInstanceOf(DictionaryVector.class);
        assertThat(repeatDictionary(1_500_000))
                .isInstanceOfSatisfying(
                        BytesVector.class,
                        plain -> assertThat(plain.totalLength()).isEqualTo(4_500_000));
    }

    private static Vector repeatDictionary(long times) {
        Column column = new Column(0, "s", Type.VARCHAR);
        BytesVector entries = (BytesVector) Vectors.of(Type.VARCHAR, List.of("a", "unused"));
        Batch rows = Batch.of(3, List.of(new DictionaryVector(3, new int[3], entries, null)));
        return new Projector(List.of(repeat(column, times)), List.of(column), Casts.UTC_ENVIRONMENT)
                .project(rows, Scratch.HEAP)
                .column(0);
    }

    private static Expression repeat(Expression text, long times) {
        return TypedExpressions.call("repeat", List.of(text, new Literal(Type.BIGINT, times)));
    }
}
