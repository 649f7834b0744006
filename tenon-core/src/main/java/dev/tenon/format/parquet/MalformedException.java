package dev.tenon.format.parquet;

/** Bytes that break the format. Decoders throw it without knowing the file; their caller adds its name. */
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
