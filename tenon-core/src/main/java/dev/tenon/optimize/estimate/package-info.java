/** Cardinality estimation: the rows and distinct values of each plan node. No query result depends on it. */
@NullMarked
package dev.tenon.optimize.estimate;

import org.jspecify.annotations.NullMarked;
