package dev.tenon.bench;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The set of correct answers to an ordered query: rows that tie may come in any order, and under a LIMIT any of them may be the
 * last.
 *
 * <p>Sort keys can be expressions that the result does not show, so ties are found by asking twice, with the ties
 * broken in opposite directions. A run of rows that tie is then the reverse in one answer of what it is in the other.
 */
record Ties(Answer ascending, Answer descending) {
    static Ties of(Query query, int columns, Engine duckDb) throws SQLException {
        return new Ties(
                duckDb.fetch(query.withTiesBroken(columns, "ASC NULLS LAST")),
                duckDb.fetch(query.withTiesBroken(columns, "DESC NULLS FIRST")));
    }

    /** Whether the rows are a prefix of a correct answer. */
    boolean allow(Answer actual) {
        List<List<@Nullable Object>> untaken = new ArrayList<>();
        for (int row = 0; row < actual.rows().size(); row++) {
            if (untaken.isEmpty()) {
                untaken.addAll(runFrom(row));
            }
            List<@Nullable Object> found = actual.rows().get(row);
            Optional<List<@Nullable Object>> match = untaken.stream()
                    .filter(candidate -> Answer.rowsAgree(found, candidate))
                    .findFirst();
            if (match.isEmpty()) {
                return false;
            }
            untaken.remove(match.get());
        }
        return true;
    }

    private List<List<@Nullable Object>> runFrom(int start) {
        return IntStream.rangeClosed(start + 1, ascending.rows().size())
                .filter(end -> isReversed(start, end))
                .mapToObj(end -> ascending.rows().subList(start, end))
                .findFirst()
                .orElse(List.of());
    }

    private boolean isReversed(int start, int end) {
        return IntStream.range(start, end)
                .allMatch(row -> Answer.rowsAgree(
                        ascending.rows().get(row), descending.rows().get(start + end - 1 - row)));
    }
}
