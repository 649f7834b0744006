/** The worker's side of a cluster: runs one fragment on one task's splits, and partitions its output. */
@NullMarked
package dev.tenon.cluster.task;

import org.jspecify.annotations.NullMarked;
