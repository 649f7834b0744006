/** Join enumeration: dynamic programming, and a greedy search for large graphs. */
@NullMarked
package dev.tenon.optimize.join.order;

import org.jspecify.annotations.NullMarked;
