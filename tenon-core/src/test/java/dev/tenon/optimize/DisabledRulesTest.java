package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code disabled_rules}, and the lists of rules that users see. */
class DisabledRulesTest {
    /** Only {@code remove_unused_join} removes its join. */
    private static final String QUERY =
            "a.range FROM range(9) a LEFT JOIN (SELECT DISTINCT range FROM range(5)) b USING (range)";

    private final Database database = Database.open();
    private final Session session = database.openSession();

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"remove_unused_join", "RemoveUnusedJoin", "'REMOVE-UNUSED-JOIN'", "' remove unused join, '"})
    void acceptsEverySpellingOfAName(String value) {
        assertThat(plan(session, "")).doesNotContain("JOIN");
        Sql.run(session, "SET disabled_rules = " + value);
        assertThat(shown()).isEqualTo("remove_unused_join");
        assertThat(plan(session, "")).contains("JOIN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET disabled_rules = ''", "SET disabled_rules = NONE", "RESET disabled_rules"})
    void aNewValueReplacesTheList(String statement) {
        session.set("DISABLED_RULES", "JoinOrder, prune_columns,join_order");
        assertThat(shown()).isEqualTo("prune_columns,join_order");
        Sql.run(session, statement);
        assertThat(shown()).isEqualTo("none");
    }

    @Test
    void refusesUnknownAndRequiredRules() {
        session.set("disabled_rules", "colocation");
        assertThatThrownBy(() -> Sql.run(session, "SET disabled_rules = 'join_order,RemoveUnusedJoins'"))
                .hasMessageContainingAll("\"RemoveUnusedJoins\"", "did you mean \"remove_unused_join\"");
        assertThatThrownBy(() -> session.set("disabled_rules", "all")).hasMessageContaining("SHOW RULES");
        assertThatThrownBy(() -> session.set("disabled_rules", "Unnesting"))
                .hasMessageContaining("\"unnesting\" is required");
        assertThat(shown()).isEqualTo("colocation");
    }

    @Test
    void aHintHoldsForOneStatementAndNeverFailsIt() {
        assertThat(plan(session, "/*+ SET_VAR(disabled_rules = 'colocation,remove_unused_join') */"))
                .contains("HASH JOIN");
        assertThat(plan(session, "/*+ SET_VAR(disabled_rules = unnesting) */"))
                .contains("not understood")
                .doesNotContain("JOIN");
    }

    @Test
    void theUrlTakesAList() throws SQLException {
        try (Connection connection =
                DriverManager.getConnection("jdbc:tenon:?disabled_rules=JoinOrder,RemoveUnusedJoin")) {
            assertThat(plan(connection.unwrap(Session.class), "")).contains("as written, by disabled_rules");
        }
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:tenon:?disabled_rules=join_ordr"))
                .hasMessageContaining("join_order");
    }

    @Test
    void theManualListsEveryRule() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("..", "docs", "plans.md")).stream()
                .dropWhile(line -> !line.startsWith("| Rule |"))
                .takeWhile(line -> !line.isEmpty())
                .skip(2)
                .toList();
        assertThat(rows)
                .containsExactlyElementsOf(Stream.of(Rule.values())
                        .map(rule -> "| `%s`%s | %s |"
                                .formatted(rule.sqlName(), rule.isRequired() ? " (required)" : "", rule.description()))
                        .toList());
    }

    private String shown() {
        return Sql.run(session, "SHOW VARIABLES LIKE 'disabled_rules'").get(0).split(" \\| ", -1)[1];
    }

    private static String plan(Session session, String hint) {
        return String.join("\n", Sql.run(session, "EXPLAIN SELECT " + hint + " " + QUERY));
    }
}
