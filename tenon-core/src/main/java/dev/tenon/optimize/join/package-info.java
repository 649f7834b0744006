/** The rewrites of joins and subqueries, and the choice of join order, build side, algorithm and runtime filters. */
@NullMarked
package dev.tenon.optimize.join;

import org.jspecify.annotations.NullMarked;
