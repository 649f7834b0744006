package dev.tenon.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.advice.check.Finding;
import dev.tenon.session.Database;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.testing.Sql;
import java.util.ArrayList;
import java.util.List;

/** A session that runs ADVISE on queries, and applies the fixes as a user would. */
final class AdviceFixture implements AutoCloseable {
    private final Database database = Database.open();
    private final Session session = database.openSession();

    record Advice(String finding, String evidence, String fix) {}

    /** {@code after} has the rows of the query once it is fixed. */
    record AppliedFix(String evidence, String fix, List<String> before, List<String> after) {
        AppliedFix keepsResult() {
            assertThat(after).as(fix).isNotEmpty().containsExactlyInAnyOrderElementsOf(before);
            return this;
        }

        AppliedFix says(String... parts) {
            assertThat(evidence).contains(parts);
            return this;
        }

        AppliedFix proposes(String... parts) {
            assertThat(fix).contains(parts);
            return this;
        }

        void changesResult(String from, String to) {
            assertThat(before).containsExactly(from);
            assertThat(after).containsExactly(to);
        }
    }

    List<String> run(String script) {
        return Sql.run(session, script);
    }

    Session session() {
        return session;
    }

    /** Makes a table from values over {@code i}, which counts from 0. */
    void table(String nameAndLayout, int rows, String values) {
        run("CREATE OR REPLACE TABLE " + nameAndLayout + " AS SELECT " + values + " FROM range(" + rows
                + ") AS numbers (i)");
    }

    List<Advice> advise(String query) {
        List<Advice> advice = new ArrayList<>();
        try (Result result = session.execute("ADVISE " + query)) {
            while (result.next()) {
                advice.add(new Advice(result.getString(0), result.getString(3), result.getString(4)));
            }
        }
        return advice;
    }

    void assertNoFindings(String query) {
        assertThat(advise(query)).as(query).isEmpty();
    }

    Advice assertFinds(Finding.Kind kind, String query) {
        List<Advice> all = advise(query);
        if (Boolean.getBoolean("show")) {
            all.forEach(System.out::println);
        }
        assertThat(all).as("%s", all).extracting(Advice::finding).contains(kind.label());
        return all.stream()
                .filter(advice -> advice.finding().equals(kind.label()))
                .findFirst()
                .orElseThrow();
    }

    /** Checks that the query gets the finding, and that its fix runs and removes it. */
    AppliedFix assertFixed(Finding.Kind kind, String query) {
        Advice advice = assertFinds(kind, query);
        assertThat(advice.fix()).as(advice.evidence()).isNotNull();
        List<String> before = run(query);
        run(advice.fix());
        String fixed = query;
        for (SqlStatement statement : SqlStatement.script(advice.fix())) {
            fixed = statement.returnsRows() ? statement.query().orElseThrow() : fixed;
        }
        assertThat(advise(fixed)).as(advice.fix()).extracting(Advice::finding).doesNotContain(kind.label());
        return new AppliedFix(advice.evidence(), advice.fix(), before, run(fixed));
    }

    @Override
    public void close() {
        database.close();
    }
}
