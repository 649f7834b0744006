package dev.tenon.execute.pipeline;

import dev.tenon.spill.Chunk;
import java.util.List;

/** An input whose rows are all collected before an operator reads them, such as the build side of a join. */
public interface MaterializedInput {
    /** Called once, when the input's pipelines have finished. Returns its rows, which stay the operator's. */
    List<Chunk> collect();

    /** Whether the rows can still be {@linkplain #takeBack taken back} while the operator runs. */
    default boolean keepsRows() {
        return true;
    }

    /** The {@code collected} rows, for another plan. The operator has not started, or else it {@link #keepsRows} and has stopped. */
    default List<Chunk> takeBack(List<Chunk> collected) {
        return collected;
    }
}
