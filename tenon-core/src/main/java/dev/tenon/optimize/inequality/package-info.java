/** Rewrites of joins on inequalities that need only the nearest match, the extremes or the aggregates of the matches. */
@NullMarked
package dev.tenon.optimize.inequality;

import org.jspecify.annotations.NullMarked;
