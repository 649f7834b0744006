package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.Parser.ParseContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
    private final ShellParser parser = new ShellParser();

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1", "SELECT ';", "SELECT 1 -- ;", "SELECT 1; SELECT", "/* ;"})
    void waitsForMore(String typed) {
        assertThatThrownBy(() -> parser.parse(typed, typed.length(), ParseContext.ACCEPT_LINE))
                .isInstanceOf(EOFError.class);
    }

    @ParameterizedTest
    @CsvSource({"'', SQL", "SELECT 1; -- done, SQL", "Help, HELP", "exit;, EXIT", "\\q, EXIT"})
    void accepts(String typed, ShellInput meaning) {
        assertThat(parser.parse(typed, typed.length(), ParseContext.ACCEPT_LINE).line())
                .isEqualTo(typed);
        assertThat(ShellInput.of(typed)).isEqualTo(meaning);
    }

    @ParameterizedTest
    @CsvSource({
        "SELE, SELECT",
        "sele, select",
        "SELECT * FROM inv, Invoices",
        "SELECT i.sel, seller",
        "SELECT (dense_, dense_rank",
        "SELECT uppe, upper",
        "SET memo, memory_limit"
    })
    void completes(String typed, String word) {
        try (Database database = Database.open()) {
            Session session = database.openSession();
            session.execute("CREATE TABLE Invoices (seller INT)");
            List<Candidate> candidates = new ArrayList<>();
            new SqlCompleter(session)
                    .complete(null, parser.parse(typed, typed.length(), ParseContext.COMPLETE), candidates);
            assertThat(candidates).extracting(Candidate::value).containsExactly(word);
        }
    }

    @Test
    void drawsProgress() {
        assertThat(ProgressBar.line(0.5, Duration.ofSeconds(3)))
                .isEqualTo(" 50% " + "█".repeat(15) + "░".repeat(15) + " 3 s");
    }

    @Test
    void theHistoryTakesNoPassword() {
        PasswordFreeHistory history = new PasswordFreeHistory();
        history.add("SELECT 'attach';");
        history.add("SELECT 1;\nattach 'jdbc:mariadb://db/shop?password=sesame' AS shop;");

        assertThat(history).extracting(entry -> entry.line()).containsExactly("SELECT 'attach';");
    }
}
