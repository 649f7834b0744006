/** What runs on the nodes of a cluster: one fragment of a plan on its share of the rows, and the routing of its output. */
@NullMarked
package dev.tenon.cluster.task;

import org.jspecify.annotations.NullMarked;
