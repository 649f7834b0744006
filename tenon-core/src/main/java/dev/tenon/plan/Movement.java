package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;
import java.util.List;

/**
 * How an exchange distributes its rows.
 *
 * @param keys the partitioning columns, if any
 * @param predictedRows the estimated number of rows moved, counting each copy
 */
public record Movement(Kind kind, List<Column> keys, double predictedRows) implements Serializable {
    public enum Kind {
        TO_EVERY_NODE,
        TO_ONE_TASK,
        BY_HASH,
        BY_BUCKET,
        BY_RANGE,
        /** Round robin. */
        IN_TURN,
        /** Rows are read on the node that wrote them, if it has a free core. */
        IN_PLACE
    }
}
