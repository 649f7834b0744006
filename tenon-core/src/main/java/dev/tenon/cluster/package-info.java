/** Runs plans on a cluster, a stage at a time. It knows of the cluster only what {@link dev.tenon.cluster.Cluster} says. */
@NullMarked
package dev.tenon.cluster;

import org.jspecify.annotations.NullMarked;
