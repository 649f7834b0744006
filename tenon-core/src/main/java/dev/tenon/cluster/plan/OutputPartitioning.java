package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.optimize.join.HashedColumns;

/** The output of a fragment is partitioned on these columns by this function. */
record OutputPartitioning(PartitionFunction function, HashedColumns columns) {}
