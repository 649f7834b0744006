package dev.tenon.bench;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks Tenon's answers to one query against DuckDB's. It computes the {@link Ties} only if the order differs. */
final class AnswerCheck {
    private final Query query;
    private final Engine duckDb;
    private @Nullable Ties ties;

    AnswerCheck(Query query, Engine duckDb) {
        this.query = query;
        this.duckDb = duckDb;
    }

    Optional<String> difference(Answer actual, Answer expected) throws SQLException {
        boolean ordered = query.isOrdered();
        Optional<String> difference = actual.differenceFrom(expected, column -> ordered);
        boolean mayBeTies = difference.isPresent() && ordered && actual.hasShapeOf(expected);
        return mayBeTies && ties(expected.columns().size()).allow(actual) ? Optional.empty() : difference;
    }

    private Ties ties(int columns) throws SQLException {
        if (ties == null) {
            duckDb.prepare(query);
            ties = Ties.of(query, columns, duckDb);
        }
        return ties;
    }
}
