package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A serialized {@link StageDescriptor}. A worker deserializes it once for all its tasks with this {@code id}.
 *
 * @param retryPolicy null until the stage has finished for the first time
 */
public record SerializedStage(
        UUID id, byte[] descriptor, @Nullable RetryPolicy retryPolicy) implements Serializable {
    public SerializedStage withRetryPolicy(RetryPolicy policy) {
        return new SerializedStage(id, descriptor, policy);
    }
}
