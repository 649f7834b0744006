package dev.tenon.jdbc;

import dev.tenon.error.ErrorCode;
import dev.tenon.session.DatabaseException;
import java.io.IOException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLWarning;
import java.util.function.Supplier;

/** Creates the driver's {@link SQLException}s, each of the subclass that JDBC specifies for its SQLSTATE. */
final class SqlExceptions {
    private SqlExceptions() {}

    static SQLException of(DatabaseException failure) {
        SQLException exception = of(failure.sqlState(), failure.getMessage());
        exception.initCause(failure);
        return exception;
    }

    /** Calls the session, and translates a {@link DatabaseException} to an {@link SQLException}. */
    static <T> T translating(Supplier<T> work) throws SQLException {
        try {
            return work.get();
        } catch (DatabaseException failure) {
            throw of(failure);
        }
    }

    static SQLFeatureNotSupportedException unsupported(String feature) {
        return new SQLFeatureNotSupportedException(feature + " is not supported", ErrorCode.UNSUPPORTED.sqlState());
    }

    static void requireSupported(boolean supported, String feature) throws SQLException {
        if (!supported) {
            throw unsupported(feature);
        }
    }

    static long requireNotNegative(long value, String what) throws SQLException {
        if (value < 0) {
            throw invalidArgument(what + " cannot be negative, but is " + value);
        }
        return value;
    }

    /** Checks a one-based column or parameter number, and returns its zero-based index. */
    static int index(int number, int count, String what) throws SQLException {
        if (number < 1 || number > count) {
            String range = count == 0 ? "there is none" : "they go from 1 to " + count;
            throw of("07009", "There is no " + what + " " + number + ": " + range);
        }
        return number - 1;
    }

    static SQLWarning warning(String message) {
        return new SQLWarning(message, "01000");
    }

    static SQLException invalidArgument(String message) {
        return of(ErrorCode.INVALID_ARGUMENT, message);
    }

    static SQLException unreadable(int parameter, IOException cause) {
        String message = "Cannot read the stream of parameter " + parameter + ": " + cause.getMessage();
        return new SQLException(message, ErrorCode.INPUT_OUTPUT.sqlState(), cause);
    }

    /** The error for a call that is invalid in the statement's current state. */
    static SQLException sequenceError(String message) {
        return of("HY010", message);
    }

    /** The error for a call that is invalid in the result set's current state. */
    static SQLException invalidCursor(String message) {
        return of("24000", message);
    }

    static SQLException of(ErrorCode code, String message) {
        return of(code.sqlState(), message);
    }

    static SQLException of(String sqlState, String message) {
        if (sqlState.equals(ErrorCode.TIMED_OUT.sqlState())) {
            return new SQLTimeoutException(message, sqlState);
        }
        return switch (sqlState.substring(0, 2)) {
            case "08" -> new SQLNonTransientConnectionException(message, sqlState);
            case "0A" -> new SQLFeatureNotSupportedException(message, sqlState);
            case "22" -> new SQLDataException(message, sqlState);
            case "23" -> new SQLIntegrityConstraintViolationException(message, sqlState);
            case "40" -> new SQLTransactionRollbackException(message, sqlState);
            case "42" -> new SQLSyntaxErrorException(message, sqlState);
            default -> new SQLException(message, sqlState);
        };
    }
}
