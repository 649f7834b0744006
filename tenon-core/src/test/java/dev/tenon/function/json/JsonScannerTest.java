package dev.tenon.function.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.function.text.Members;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scanner tries the template of the row before. That must not change what it finds, or whether a row is valid. */
class JsonScannerTest {
    private static final List<String> VALUES = List.of(
            "7",
            "-1.5e3",
            "null",
            "\"\"",
            "\"a long text, with \\\" and é\"",
            "[]",
            "[1, [2]]",
            "{}",
            "{\"id\": 3}",
            " {\"x\":0,\"id\":\"4\"}");
    private static final List<String> SHAPES = List.of(
            "{\"a\": %s, \"user\": %s, \"b\": %s}", "{\"a\":%s,\"user\":{\"id\":%s,\"id\":%s}} ", "[%s, %s, %s]");
    private static final String DAMAGE = "\"\\\\{}[],: 0e\n";

    @ParameterizedTest
    @ValueSource(strings = {"$", "$.user", "$.user.id", "$[1].id", "$[-1][0]", "/1/1", "$.*", "$.none"})
    void findsInEachRowWhatItFindsInThatRowAlone(String text) {
        JsonPath path = JsonPath.parse(text);
        Random random = new Random(text.hashCode());
        for (int batch = 0; batch < 100; batch++) {
            String shape = SHAPES.get(batch % SHAPES.size());
            int kinds = 1 + random.nextInt(VALUES.size());
            List<String> documents = Stream.generate(() -> document(shape, kinds, random))
                    .limit(30)
                    .toList();
            assertThat(scan(documents, path))
                    .isEqualTo(documents.stream()
                            .map(document -> scan(List.of(document), path).get(0))
                            .toList());
        }
    }

    @Test
    void aRowOfTheSameShapeIsStillValidated() {
        assertThat(scan(
                        List.of(
                                "{\"a\": 1, \"b\": \"x\"}",
                                "{\"a\": 22, \"b\": [3]}",
                                "{\"a\": 3, \"b\": \"x}",
                                "{\"a\": 4, \"b\": 0}}"),
                        JsonPath.parse("a")))
                .containsExactly("[1]", "[22]", "invalid", "invalid");
    }

    private static String document(String shape, int kinds, Random random) {
        StringBuilder text = new StringBuilder(
                shape.formatted(random.ints(3, 0, kinds).mapToObj(VALUES::get).toArray()));
        if (random.nextInt(8) == 0) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length()))));
        }
        return text.toString();
    }

    private static List<String> scan(List<String> documents, JsonPath path) {
        VectorBuilder builder = VectorBuilder.of(Type.VARCHAR, documents.size());
        documents.forEach(builder::add);
        BytesVector texts = BytesVector.of(builder.build(), Scratch.HEAP);
        Members found = new Members(texts, Scratch.HEAP);
        JsonScanner scanner = new JsonScanner(texts, found, Scratch.HEAP);
        List<String> results = new ArrayList<>();
        for (int row = 0; row < texts.size(); row++) {
            found.truncate(0);
            results.add(
                    scanner.tryFind(row, path)
                            ? IntStream.range(0, found.size())
                                    .mapToObj(found.values()::string)
                                    .toList()
                                    .toString()
                            : "invalid");
        }
        return results;
    }
}
