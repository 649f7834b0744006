package dev.tenon.function.scalar;

import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.Cancellation;
import dev.tenon.function.text.LikeMatcher;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LikePatternTest {
    @Property(tries = 2000, seed = "1")
    void agreesWithARegularExpression(@ForAll long seed) {
        Random random = new Random(seed);
        String pattern = word(random, "aab%%_é", 7);
        List<String> texts =
                Stream.generate(() -> word(random, "aaabbé😀", 24)).limit(20).toList();
        BytesVector strings = (BytesVector) Vectors.of(VARCHAR, texts).copy();
        int[] selected = new int[texts.size()];

        int found = LikePattern.compile(pattern, "", false).select(strings, selected);

        String expression = pattern.replace("%", ".*").replace("_", ".");
        assertThat(Arrays.stream(selected, 0, found).mapToObj(texts::get).toList())
                .as(pattern)
                .isEqualTo(
                        texts.stream().filter(text -> text.matches(expression)).toList());
        BytesVector patterns =
                (BytesVector) Vectors.of(VARCHAR, List.of(pattern)).copy();
        for (int row = 0; row < texts.size(); row++) {
            assertThat(LikeMatcher.matches(strings, row, patterns, 0, new Cancellation()))
                    .as("%s LIKE %s", texts.get(row), pattern)
                    .isEqualTo(texts.get(row).matches(expression));
        }
    }

    @Test
    void refusesAPatternThatWouldMakeBacktrackingRunForever() {
        byte[] text = Values.toBytes("a".repeat(5000));
        assertThat(LikePattern.compile("%a_".repeat(200) + "b%", "", false).matches(text, 0, text.length))
                .isFalse();
    }

    private static String word(Random random, String alphabet, int longest) {
        int[] letters = alphabet.codePoints().toArray();
        return random.ints(random.nextInt(longest + 1), 0, letters.length)
                .mapToObj(letter -> Character.toString(letters[letter]))
                .collect(Collectors.joining());
    }
}
