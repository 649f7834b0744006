package dev.tenon.session;

import dev.tenon.error.ErrorCode;

/** A statement failed. The message names the cause and, where it has a place in the SQL, shows the line and a caret. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String sqlState;

    DatabaseException(ErrorCode code, String message) {
        super(message);
        this.sqlState = code.sqlState();
    }

    /** The five characters that classify the error, such as {@code 42601} for bad syntax. */
    public String sqlState() {
        return sqlState;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
