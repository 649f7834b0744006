package dev.tenon.jdbc;

import dev.tenon.session.DatabaseException;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parsed statements of one SQL text, and the values of all their parameters in order. */
record SqlScript(List<SqlStatement> statements, List<@Nullable Object> parameters) {
    /** Parses the whole text first, so that nothing runs if any statement has a syntax error. */
    static SqlScript parse(String sql) throws SQLException {
        List<SqlStatement> statements = new ArrayList<>();
        try {
            SqlStatement.script(sql).forEach(statements::add);
        } catch (DatabaseException failure) {
            throw SqlExceptions.of(failure);
        }
        return new SqlScript(statements, List.of());
    }

    int parameterCount() {
        return statements.stream().mapToInt(SqlStatement::parameterCount).sum();
    }

    long queryCount() {
        return statements.stream().filter(SqlStatement::returnsRows).count();
    }

    /** Runs every statement. Only the last result streams; earlier ones are buffered. */
    List<Result> run(Session session, StatementControl control) throws SQLException {
        List<Result> results = new ArrayList<>();
        int firstParameter = 0;
        try {
            for (SqlStatement statement : statements) {
                int end = Math.min(parameters.size(), firstParameter + statement.parameterCount());
                Result result = session.execute(statement, parameters.subList(firstParameter, end), control);
                firstParameter = end;
                results.add(result);
                if (results.size() < statements.size()) {
                    result.buffer();
                }
            }
            return results;
        } catch (DatabaseException failure) {
            results.forEach(Result::close);
            throw SqlExceptions.of(failure);
        }
    }
}
