/** Runs plans on a cluster, one stage at a time, through the {@link dev.tenon.cluster.Cluster} interface. */
@NullMarked
package dev.tenon.cluster;

import org.jspecify.annotations.NullMarked;
