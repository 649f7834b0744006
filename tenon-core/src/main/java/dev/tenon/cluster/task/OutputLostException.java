package dev.tenon.cluster.task;

/**
 * A worker was lost with shuffle output that a retry might not reproduce, or not in the same partitions. Everything
 * that has read part of that output must restart.
 */
public final class OutputLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OutputLostException() {
        super("Rows that cannot be computed again were lost with their executor");
    }
}
