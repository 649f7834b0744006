package dev.tenon.cluster;

/**
 * The rows that the driver would send with the tasks, of attached, temporary or in-memory tables, do not fit in its
 * memory. The query then runs on the driver, where it can stream them.
 */
final class InputTooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
