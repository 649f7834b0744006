package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.session.Database;
import dev.tenon.session.FiredRules;
import dev.tenon.session.Session;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Checks the plans in {@code src/test/resources/plans}. Blank lines separate records. A record is either a statement, or a
 * query, {@code ----} and the outline of its plan: EXPLAIN without estimates, costs and column lists. Every file starts
 * from the tables of {@code schema.sql}. {@code -Drewrite} records the actual plans; read the diff.
 *
 * <p>A line {@code plan fires=a,b skips=c} before a query names rules that must change its plan, and rules that must not.
 * Each optional rule needs a case of both kinds. A {@code skips=} case is a near miss, and starts with a comment that says
 * why the rule holds back.
 */
class PlanScriptTest {
    private static final Path ROOT = Path.of("src", "test", "resources", "plans");
    private static final String SEPARATOR = "\n----";
    private static final Pattern DIRECTIVE = Pattern.compile("(?m)^plan( (fires|skips)=\\S+)+\\R");

    @TestFactory
    Stream<DynamicTest> plans() throws IOException {
        return files().stream()
                .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)));
    }

    @Test
    void everyOptionalRuleFiresOnceAndHoldsBackOnce() throws IOException {
        List<Rule> firing = new ArrayList<>();
        List<Rule> skipping = new ArrayList<>();
        for (Path file : files()) {
            for (String record : records(file)) {
                firing.addAll(rules(record, "fires"));
                skipping.addAll(rules(record, "skips"));
                if (!rules(record, "skips").isEmpty()) {
                    assertThat(record).as("a skips= case says why").startsWith("-- ");
                }
            }
        }
        assertThat(firing).as("rules with a fires= case").containsAll(Rule.optional());
        assertThat(skipping).as("rules with a skips= case").containsAll(Rule.optional());
    }

    private static void check(Path file) throws IOException {
        List<String> faults = new ArrayList<>();
        List<String> actual = new ArrayList<>();
        try (Database database = Database.open()) {
            Session session = database.openSession();
            records(ROOT.resolve("schema.sql")).forEach(statement -> Sql.run(session, statement));
            for (String record : records(file)) {
                if (record.contains(SEPARATOR)) {
                    String head = record.substring(0, record.indexOf(SEPARATOR));
                    String query = DIRECTIVE.matcher(head).replaceFirst("");
                    String outline = outline(session, query);
                    actual.add(head + SEPARATOR + "\n" + outline);
                    rules(head, "fires").forEach(rule -> checkRule(faults, session, query, outline, rule, true));
                    rules(head, "skips").forEach(rule -> checkRule(faults, session, query, outline, rule, false));
                } else {
                    Sql.run(session, record);
                    actual.add(record);
                }
            }
        }
        if (Boolean.getBoolean("rewrite")) {
            Files.writeString(file, String.join("\n\n", actual) + "\n");
        }
        assertThat(actual)
                .zipSatisfy(
                        records(file), (found, expected) -> assertThat(found).isEqualTo(expected));
        assertThat(faults).isEmpty();
    }

    /** Checks both what the optimizer reports, and that the rule's switch changes the outline exactly if the rule fires. */
    private static void checkRule(
            List<String> faults, Session session, String query, String outline, Rule rule, boolean fires) {
        if (FiredRules.of(session, query).contains(rule) != fires) {
            faults.add(rule + (fires ? " does not fire in " : " fires in ") + query);
        }
        session.set("disabled_rules", rule.sqlName());
        if (outline(session, query).equals(outline) == fires) {
            faults.add("Disabling " + rule + (fires ? " keeps" : " changes") + " the plan of " + query);
        }
        Sql.run(session, "RESET disabled_rules");
    }

    private static List<Rule> rules(String record, String key) {
        return DIRECTIVE
                .matcher(record)
                .results()
                .flatMap(line -> Stream.of(line.group().strip().split(" ")))
                .filter(item -> item.startsWith(key + "="))
                .flatMap(item -> Stream.of(item.substring(key.length() + 1).split(",")))
                .map(Rule::named)
                .toList();
    }

    private static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(ROOT)) {
            return files.filter(file -> file.toString().endsWith(".plan"))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> records(Path file) throws IOException {
        return List.of(Files.readString(file).strip().split("\\R\\R", -1));
    }

    private static String outline(Session session, String query) {
        return String.join("\n", Sql.run(session, "EXPLAIN\n" + query))
                .replaceAll("\n *- (columns|reason|rejected):.*(\n +[^-\\s](?!.*estimated rows).*)*", "")
                .replaceAll(" +\\(estimated rows .*", "");
    }
}
