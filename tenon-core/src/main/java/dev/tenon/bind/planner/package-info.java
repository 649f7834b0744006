/** Builds the logical plan nodes for subqueries, aggregation, windows and special joins. It works on bound expressions, and reads no syntax. */
@NullMarked
package dev.tenon.bind.planner;

import org.jspecify.annotations.NullMarked;
