/**
 * Cuts a physical plan into fragments and decides how rows get from one to the next. It is one pass, which runs each
 * fragment as soon as its output is needed for a decision; EXPLAIN is the same pass with estimates in place of runs.
 */
@NullMarked
package dev.tenon.cluster.plan;

import org.jspecify.annotations.NullMarked;
