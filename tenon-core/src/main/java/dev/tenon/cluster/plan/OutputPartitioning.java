package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.optimize.join.HashedColumns;

/** Says that each row of a flow is in the lane that a scheme gives some of its columns. */
record OutputPartitioning(PartitionFunction function, HashedColumns columns) {}
