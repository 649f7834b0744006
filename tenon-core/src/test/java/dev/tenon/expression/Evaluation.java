package dev.tenon.expression;

import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs expressions for tests, and gives their values as text. */
final class Evaluation {
    static final String NULL = "NULL";
    static final String ERROR = "ERROR";

    /** The zone has summer time, and an offset that is no whole hour. */
    static final Environment ENVIRONMENT =
            new Environment(ZoneId.of("America/St_Johns"), Instant.parse("2024-03-01T01:00:00Z"));

    private Evaluation() {}

    static Literal literal(Type type, String text) {
        if (text == null) {
            return Literal.nullOf(type);
        }
        return ConstantFolder.evaluate(TypedExpressions.cast(new Literal(VARCHAR, text), type, false), ENVIRONMENT);
    }

    static String text(Type type, Object value) {
        return value == null ? NULL : ValueText.format(type, value, ENVIRONMENT.timeZone());
    }

    static List<String> project(Expression expression, List<Column> layout, Batch batch) {
        return project(new Projector(List.of(expression), layout, ENVIRONMENT), expression.type(), batch);
    }

    static List<String> project(Projector projector, Type type, Batch batch) {
        Vector results = projector.project(batch, dirtyScratch()).column(0);
        assertThat(results.size()).isEqualTo(batch.size());
        return IntStream.range(0, batch.size())
                .mapToObj(row -> text(type, Vectors.get(type, results, row)))
                .toList();
    }

    static List<Integer> select(Expression condition, List<Column> layout, Batch batch) {
        int[] selected = new int[batch.size()];
        int found = new Selector(condition, layout, ENVIRONMENT).select(batch, selected, dirtyScratch());
        return Arrays.stream(selected, 0, found).boxed().toList();
    }

    static List<Integer> rowsWith(String value, List<String> values) {
        return IntStream.range(0, values.size())
                .filter(row -> values.get(row).equals(value))
                .boxed()
                .toList();
    }

    /** The rows as a batch. With {@code coded}, strings have a dictionary and wide numbers have two words. */
    static Batch batch(List<Column> layout, List<List<Literal>> rows, boolean coded) {
        List<Vector> vectors = new ArrayList<>();
        for (Column column : layout) {
            int index = vectors.size();
            Vector plain = Vectors.of(
                    column.type(),
                    rows.stream().map(row -> row.get(index).value()).toList());
            vectors.add(coded ? otherForm(column.type(), plain) : plain);
        }
        return Batch.of(rows.size(), vectors);
    }

    private static Vector otherForm(Type type, Vector plain) {
        if (type.storage() == Storage.BYTES && plain.size() > 0) {
            BytesInterner entries = new BytesInterner();
            int[] ids = new int[plain.size()];
            entries.internAll(plain, ids);
            return new DictionaryVector(plain.size(), ids, entries.snapshot(), plain.nulls());
        }
        return type.storage() == Storage.WIDE ? WideVector.of(plain, Scratch.HEAP) : plain;
    }

    /** A scratch whose arrays hold garbage, as they do after a few batches. */
    private static Scratch dirtyScratch() {
        Scratch scratch = new Scratch();
        for (int array = 0; array < 8; array++) {
            Arrays.fill(scratch.longs(64), Long.MIN_VALUE + 1);
            Arrays.fill(scratch.ints(64), -77);
            scratch.booleans(64, true);
        }
        scratch.reset();
        return scratch;
    }
}
