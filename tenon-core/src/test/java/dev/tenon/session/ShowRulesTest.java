package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.testing.Sql;
import org.junit.jupiter.api.Test;

class ShowRulesTest {
    @Test
    void listsEachRuleWithItsStatus() {
        try (Database database = Database.open()) {
            Session session = database.openSession();
            assertThat(Sql.run(session, "SHOW RULES")).hasSameSizeAs(Rule.values());
            assertThat(Sql.run(session, "SET disabled_rules = IndexScans; SHOW RULES LIKE 'in%'"))
                    .map(row -> row.substring(0, row.lastIndexOf(" | ")))
                    .containsExactly("inline_with | required", "index_scans | disabled", "index_joins | enabled");
            assertThat(Sql.run(session, "SET disabled_rules = predicate_pushdown; SHOW RULES LIKE 'mark_to_semi_join'"))
                    .singleElement()
                    .asString()
                    .contains("| disabled |");
            assertThat(Sql.run(session, "SET enable_optimizer = false; SHOW RULES"))
                    .noneMatch(row -> row.contains("| enabled |"));
            assertThat(Sql.run(session, "SELECT rules FROM (SELECT 1 AS rules) rules"))
                    .containsExactly("1");
        }
    }
}
