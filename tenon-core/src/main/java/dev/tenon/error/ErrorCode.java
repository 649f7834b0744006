package dev.tenon.error;

/** The kind of an error, with the SQLSTATE that JDBC reports for it. */
public enum ErrorCode {
    SYNTAX("42601"),
    UNKNOWN_TABLE("42P01"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_FUNCTION("42883"),
    UNKNOWN_OBJECT("42704"),
    AMBIGUOUS_NAME("42702"),
    ALREADY_EXISTS("42710"),
    TYPE_MISMATCH("42804"),
    INVALID_GROUPING("42803"),
    /** A statement that parses and whose names resolve, but that breaks another rule of SQL. */
    INVALID_STATEMENT("42000"),
    INVALID_SETTING("22023"),
    INVALID_ARGUMENT("22023"),
    INVALID_CAST("22018"),
    OUT_OF_RANGE("22003"),
    DIVISION_BY_ZERO("22012"),
    TOO_MANY_ROWS("21000"),
    NULL_NOT_ALLOWED("23502"),
    DUPLICATE_KEY("23505"),
    NO_PARTITION("23514"),
    INVALID_TRANSACTION_STATE("25000"),
    READ_ONLY("25006"),
    /** A confined session has tried to use a file or a statement that it may not. */
    NOT_ALLOWED("42501"),
    /** A user function, or a record's constructor or accessor, has thrown. */
    PROGRAM_FUNCTION("38000"),
    /** An attached database cannot be reached, or has failed. */
    REMOTE("HV000"),
    /** A serialization failure or deadlock. Running the transaction again may succeed. */
    WRITE_CONFLICT("40001"),
    /** Another process is the folder's writer, or a wait for a lock has timed out. */
    LOCKED("55P03"),
    UNSUPPORTED("0A000"),
    FILE_NOT_FOUND("58P01"),
    DAMAGED_FILE("XX001"),
    INPUT_OUTPUT("58030"),
    /** The cluster cannot be reached, or has failed at a task for a reason of its own. */
    CLUSTER("08006"),
    OUT_OF_MEMORY("53200"),
    LIMIT_EXCEEDED("54000"),
    CANCELLED("57014"),
    TIMED_OUT("HYT00"),
    CLOSED("08003"),
    /** A bug in Tenon. */
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }
}
