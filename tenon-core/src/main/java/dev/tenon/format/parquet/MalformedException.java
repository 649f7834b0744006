package dev.tenon.format.parquet;

/** Thrown for bytes that violate the Parquet format. Decoders do not know the file, so their caller adds its name. */
final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedException(String reason) {
        super(reason);
    }

    MalformedException(String reason, Throwable cause) {
        super(reason, cause);
    }

    static void check(boolean condition, String reason) {
        if (!condition) {
            throw new MalformedException(reason);
        }
    }
}
