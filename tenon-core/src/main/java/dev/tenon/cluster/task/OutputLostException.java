package dev.tenon.cluster.task;

/** A node was lost with rows that a second run of their task might not give, or not in the same lanes. All that has read any of them must start over. */
public final class OutputLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OutputLostException() {
        super("Rows that cannot be computed again were lost with their executor");
    }
}
