package dev.tenon.spark;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.cluster.task.OutputLostException;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.InvalidClassException;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** Translates Spark's failures into user errors. */
final class SparkFailures {
    private static final Set<ErrorCode> OF_FILES =
            Set.of(ErrorCode.FILE_NOT_FOUND, ErrorCode.INPUT_OUTPUT, ErrorCode.DAMAGED_FILE);

    private SparkFailures() {}

    /**
     * Runs a step of a task. A file error names the executor, which is the likely cause, since the driver has already
     * seen the file.
     */
    static <T> @Nullable T onExecutor(Supplier<@Nullable T> work) {
        try {
            return work.get();
        } catch (TenonException failure) {
            if (!OF_FILES.contains(failure.code())
                    || SparkEnv.get().executorId().equals("driver")) {
                throw failure;
            }
            throw new TenonException(
                    failure.code(),
                    failure.getMessage() + " (on " + SparkInternals.describeThisExecutor()
                            + "; every executor must see the files that the driver sees)",
                    failure);
        }
    }

    /**
     * The error for a failed job. If a task's own error caused the failure, it is unwrapped from Spark's exceptions.
     */
    static RuntimeException ofJob(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TenonException || cause instanceof OutputLostException) {
                return (RuntimeException) cause;
            } else if (cause instanceof LinkageError || cause instanceof InvalidClassException) {
                // Another Spark version may fail to deserialize a task before Tenon's version check runs.
                return new TenonException(
                        ErrorCode.CLUSTER,
                        "An executor cannot load the driver's task (%s); each needs Spark %s, as the driver has"
                                .formatted(cause, SparkVersion.NEEDED),
                        failure);
            }
        }
        return new TenonException(
                ErrorCode.CLUSTER,
                "A Spark job failed: " + firstLine(requireNonNullElse(failure.getCause(), failure)),
                failure);
    }

    /** The first line of a message, since Spark appends stack traces. */
    static String firstLine(Throwable failure) {
        return requireNonNullElse(failure.getMessage(), "").lines().findFirst().orElseGet(failure::toString);
    }
}
