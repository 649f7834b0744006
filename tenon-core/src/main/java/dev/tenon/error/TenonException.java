package dev.tenon.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The error that ends a statement. The message is for the user: it names the cause and, where it can, what to change. */
public final class TenonException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String HEAP_FULL =
            "The Java heap of " + ByteSize.format(Runtime.getRuntime().maxMemory())
                    + " is full; raise the JVM's -Xmx, or lower memory_limit";

    private final ErrorCode code;
    private final @Nullable Position position;

    public TenonException(ErrorCode code, String message) {
        this(code, message, null, null);
    }

    public TenonException(ErrorCode code, String message, Throwable cause) {
        this(code, message, null, cause);
    }

    public TenonException(ErrorCode code, String message, Position position) {
        this(code, message, position, null);
    }

    private TenonException(ErrorCode code, String message, @Nullable Position position, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.position = position;
    }

    /** The error for something that Tenon does not do, named by {@code feature}. */
    public static TenonException unsupported(String feature) {
        return new TenonException(ErrorCode.UNSUPPORTED, feature + " is not supported");
    }

    /** The error for an {@link OutOfMemoryError}. It may be made ahead of time, while there is room for it. */
    public static TenonException heapFull() {
        return new TenonException(ErrorCode.OUT_OF_MEMORY, HEAP_FULL);
    }

    /** The error for a thread whose wait was interrupted. It sets the calling thread's interrupt flag again. */
    public static TenonException interrupted() {
        Thread.currentThread().interrupt();
        return new TenonException(ErrorCode.CANCELLED, "The statement's thread was interrupted");
    }

    /** Converts any failure to an error for the user. One that no user can have caused becomes an internal error. */
    public static TenonException from(Throwable failure) {
        if (failure instanceof TenonException known) {
            return known;
        }
        if (failure instanceof OutOfMemoryError) {
            return heapFull();
        }
        if (failure instanceof StackOverflowError) {
            return new TenonException(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply", failure);
        }
        return new TenonException(ErrorCode.INTERNAL, "Internal error in Tenon: " + failure, failure);
    }

    public ErrorCode code() {
        return code;
    }

    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** This error with a position in the SQL text. An existing position is kept, as it is the innermost. */
    public TenonException at(Position place) {
        return position == null ? new TenonException(code, getMessage(), place, getCause()) : this;
    }
}
