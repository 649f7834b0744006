package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SqlSourceTest {
    static Stream<Arguments> places() {
        return Stream.of(
                Arguments.of("SELECT x", 1, 8, "LINE 1: SELECT x", 15),
                Arguments.of("SELECT 1;\r\n\tSELECT\tx\r\nFROM t", 2, 9, "LINE 2:  SELECT x", 16),
                Arguments.of("'木材😀' x", 1, 7, "LINE 1: '木材😀' x", 17),
                Arguments.of("'e\u0301' x", 1, 6, "LINE 1: 'e\u0301' x", 12),
                Arguments.of("SELECT (", 1, 9, "LINE 1: SELECT (", 16),
                Arguments.of(
                        "a".repeat(500) + "x" + "b".repeat(500),
                        1,
                        501,
                        "LINE 1: ..." + "a".repeat(40) + "x" + "b".repeat(23) + "...",
                        51),
                Arguments.of("a".repeat(500) + "x", 1, 501, "LINE 1: ..." + "a".repeat(63) + "x", 74));
    }

    @ParameterizedTest
    @MethodSource("places")
    void putsTheCaretUnderThePlace(String text, int line, int column, String shown, int indent) {
        TenonException failure = new TenonException(ErrorCode.SYNTAX, "Wrong", new Position(line, column));
        assertThat(new SqlSource(text, null).explain(failure))
                .isEqualTo("Wrong\n" + shown + "\n" + " ".repeat(indent) + "^");
    }

    @Test
    void anErrorWithNoPlaceShowsWhichStatementOfAScriptItEnded() {
        TenonException failure = new TenonException(ErrorCode.OUT_OF_RANGE, "Wrong");
        assertThat(new SqlSource("SELECT 1;\nSELECT 2", new Position(2, 1)).explain(failure))
                .isEqualTo("Wrong\nLINE 2: SELECT 2");
        assertThat(new SqlSource("SELECT 2", null).explain(failure)).isEqualTo("Wrong");
    }
}
