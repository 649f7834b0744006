package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;
import java.util.List;

/**
 * Where an exchange takes its rows.
 *
 * @param keys those that decide it, if any do
 * @param predictedRows how many rows the optimizer's estimates say will travel, each copy counted
 */
public record Movement(Kind kind, List<Column> keys, double predictedRows) implements Serializable {
    public enum Kind {
        TO_EVERY_NODE,
        TO_ONE_TASK,
        BY_HASH,
        BY_BUCKET,
        BY_RANGE,
        /** Evenly, whatever their values. */
        IN_TURN,
        /** They are read on the node that wrote them, if it has a core free. */
        IN_PLACE
    }
}
