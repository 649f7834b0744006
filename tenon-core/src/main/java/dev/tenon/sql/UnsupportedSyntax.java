package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * Recognizes well-known SQL that the grammar lacks by the words near a syntax error, so that the error can name the
 * feature. Only a statement that has already failed is searched, so these words need not be reserved.
 */
final class UnsupportedSyntax {
    /** Unsupported statements, by their first words. */
    private static final List<Feature> STATEMENTS = named("""
            MERGE, ALTER VIEW, ALTER DATABASE, ALTER SCHEMA, ALTER INDEX, SAVEPOINT, RELEASE, ROLLBACK TO, \
            SET TRANSACTION, GRANT, REVOKE, CALL, PRAGMA, PREPARE, EXECUTE, VACUUM, CHECKPOINT, \
            LOAD, INSTALL, REPLACE INTO, \
            ALTER SEQUENCE, CREATE TYPE, CREATE TRIGGER, CREATE MATERIALIZED VIEW, \
            CREATE EXTERNAL TABLE, INSERT OR REPLACE, INSERT OR IGNORE, INSERT IGNORE, \
            SHOW TABLES LIKE, SET GLOBAL, \
            EXPLAIN INSERT, EXPLAIN UPDATE, EXPLAIN DELETE, EXPLAIN CREATE, EXPLAIN COPY, EXPLAIN ANALYZE INSERT, \
            EXPLAIN ANALYZE UPDATE, EXPLAIN ANALYZE DELETE, EXPLAIN ANALYZE CREATE, EXPLAIN ANALYZE COPY\
            """);

    private static final List<Feature> CLAUSES = Stream.concat(
                    named("""
                            WITH TIES, CROSS APPLY, OUTER APPLY, LATERAL VIEW, SORT BY, CLUSTER BY, FOR UPDATE, \
                            COLLATE, SIMILAR TO, GLOB, YEAR TO, DAY TO, HOUR TO, BETWEEN SYMMETRIC, \
                            FOREIGN KEY, REFERENCES, CHECK, DEFAULT, AUTO_INCREMENT, GENERATED, UNSIGNED, \
                            PARTITION BY HASH, PARTITION BY KEY, AUTO PARTITION, PARTITIONED BY, ON CONFLICT, ON DUPLICATE KEY, \
                            RETURNING, SELECT TOP, RENAME, MODIFY, DROP COLUMN, ALTER COLUMN, AFTER\
                            """).stream(),
                    Stream.of(
                            new Feature("TABLESAMPLE by BUCKET", List.of("(", "BUCKET")),
                            new Feature("The operator ! (write NOT)", List.of("!")),
                            new Feature("XOR", List.of("XOR"), "<> between two conditions"),
                            new Feature("DIV", List.of("DIV"), "//"),
                            new Feature("SEPARATOR", List.of("SEPARATOR"), "group_concat(x, ', ' ORDER BY key)"),
                            new Feature("MOD", List.of("MOD"), "%"),
                            new Feature("table.* as a value", List.of(".", "*", ")")),
                            new Feature("WITH before UPDATE", List.of(")", "UPDATE")),
                            new Feature("WITH before DELETE", List.of(")", "DELETE")),
                            new Feature("WITH before INSERT (write it before the query)", List.of(")", "INSERT")),
                            new Feature("ADD COLUMN with a list", List.of("COLUMN", "(")),
                            new Feature("A series of partitions (FROM ... TO ...)", List.of("(", "FROM")),
                            new Feature("IN ? (write IN (?))", List.of("IN", "?")),
                            new Feature("The operator ~", List.of("~")),
                            new Feature("A parameter other than ?", List.of("$")),
                            new Feature("A variable with @", List.of("@")),
                            new Feature("The outer join mark (+)", List.of("(", "+", ")"))))
            .toList();

    /** A feature and the tokens that identify it. {@code instead} is the suggested replacement, or empty. */
    private record Feature(String name, List<String> words, String instead) {
        Feature(String name, List<String> words) {
            this(name, words, "");
        }

        boolean startsAt(List<Token> tokens, int start) {
            return start >= 0
                    && start + words.size() <= tokens.size()
                    && IntStream.range(0, words.size())
                            .allMatch(i -> words.get(i)
                                    .equalsIgnoreCase(tokens.get(start + i).getText()));
        }

        Optional<TenonException> errorAt(Token token) {
            return Optional.of(unsupported(name, instead).at(Tokens.position(token)));
        }
    }

    private UnsupportedSyntax() {}

    /** The error for a feature whose tokens include the one at which the parser stopped, or end just before it. */
    static Optional<TenonException> near(List<Token> tokens, int stop) {
        for (Feature feature : STATEMENTS) {
            if (feature.startsAt(tokens, 0)) {
                return feature.errorAt(tokens.get(0));
            }
        }
        String verb = tokens.get(0).getText().toUpperCase(Locale.ROOT);
        if (List.of("UPDATE", "DELETE").contains(verb)
                && List.of("ORDER", "LIMIT").contains(tokens.get(stop).getText().toUpperCase(Locale.ROOT))) {
            return new Feature(verb + " with ORDER BY or LIMIT", List.of()).errorAt(tokens.get(stop));
        }
        // In such a table, a column's SUM or REPLACE stops the parser well before these words.
        Feature aggregating = new Feature("The AGGREGATE KEY model", List.of("AGGREGATE", "KEY", "("));
        for (int start = stop; start < tokens.size(); start++) {
            if (aggregating.startsAt(tokens, start)) {
                return aggregating.errorAt(tokens.get(start));
            }
        }
        for (Feature feature : CLAUSES) {
            // The parser accepts a word as a name and stops after it, but stops right at a symbol.
            boolean endsWithWord = Character.isLetter(
                    feature.words().get(feature.words().size() - 1).charAt(0));
            int earliest = stop - feature.words().size() + (endsWithWord ? 0 : 1);
            for (int start = stop; start >= earliest; start--) {
                if (feature.startsAt(tokens, start)) {
                    return feature.errorAt(tokens.get(start));
                }
            }
        }
        return Optional.empty();
    }

    static TenonException unsupported(String name, String instead) {
        TenonException plain = TenonException.unsupported(name);
        return instead.isEmpty()
                ? plain
                : new TenonException(ErrorCode.UNSUPPORTED, plain.getMessage() + "; write " + instead);
    }

    private static List<Feature> named(String phrases) {
        return Stream.of(phrases.split(", ", -1))
                .map(phrase -> new Feature(phrase, List.of(phrase.split(" ", -1))))
                .toList();
    }
}
