package dev.tenon.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegexCheckpointsTest {
    /** Matches nothing, and has enough paths that any pattern after it gets checkpoints. */
    private static final String MANY_PATHS = "~{99999}|";

    private static final String TEXT = "aab Abb (a|b)* 12-345 ]? é\tab{2}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(a|b)+?b", "a*+b", "(?i)a(?-i:b){1,2}", "(?<x>a)\\k<x>|(b)\\2", "(?<=a|b{1,2})b(?!\\))", "(?>a*)b",
                        "[]|)?*]+", "[^a[|(]&&[^b]]{2}",
                "\\Q(a|b)*\\E.", "\\(a\\|b\\)\\*", "\\p{L}{2}\\x{62}", "\\cI|\\d{2,}", "(?x) a + ? b | 1 2 # (or)",
                        "a* ??A", "^?a{1}{2}|$", "\\b{g}a"
            })
    void checkpointsChangeNoMatch(String written) {
        Pattern plain = Pattern.compile(MANY_PATHS + written);
        Pattern checked = RegexCheckpoints.addIfNeeded(plain, 0);
        assertThat(checked).isNotSameAs(plain);
        assertThat(matches(checked)).isNotEmpty().isEqualTo(matches(plain));
    }

    @Test
    void anOrdinaryPatternGetsNone() {
        Pattern pattern = Pattern.compile("^(\\w+|-)@(\\w+\\.)+[a-z]{2,3}$");
        assertThat(RegexCheckpoints.addIfNeeded(pattern, 0)).isSameAs(pattern);
    }

    private static List<String> matches(Pattern pattern) {
        return pattern.matcher(TEXT)
                .results()
                .map(match -> match.start() + match.group() + match.end(match.groupCount()))
                .toList();
    }
}
