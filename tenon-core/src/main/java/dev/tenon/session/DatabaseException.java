package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import java.util.Set;

/** A statement failed. The message names the cause and, where it has a place in the SQL, shows the line and a caret. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String sqlState;

    DatabaseException(ErrorCode code, String message) {
        this(code.sqlState(), message);
    }

    private DatabaseException(String sqlState, String message) {
        super(message);
        this.sqlState = sqlState;
    }

    /** The five characters that classify the error, such as {@code 42601} for bad syntax. */
    public String sqlState() {
        return sqlState;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /**
     * Appends the statement's warnings. They often explain the failure, as when a column was read as text, and there is no
     * result to carry them.
     */
    DatabaseException withWarnings(Set<String> warnings) {
        return warnings.isEmpty() ? this : adding("Warning: " + String.join("\nWarning: ", warnings));
    }

    /** This error with one more line in its message. */
    DatabaseException adding(String line) {
        DatabaseException longer = new DatabaseException(sqlState, getMessage() + "\n" + line);
        longer.initCause(getCause());
        return longer;
    }
}
