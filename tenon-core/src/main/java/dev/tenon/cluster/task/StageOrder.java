package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A {@link StageCode} on its way to the nodes, each of which reads it once.
 *
 * @param seal null until the stage has finished for the first time
 */
public record StageOrder(UUID id, byte[] code, @Nullable Seal seal) implements Serializable {
    public StageOrder sealed(Seal finished) {
        return new StageOrder(id, code, finished);
    }
}
