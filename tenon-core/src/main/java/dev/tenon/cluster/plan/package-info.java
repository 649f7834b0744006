/**
 * Cuts a physical plan into fragments and chooses the exchanges between them. Planning is adaptive: each fragment runs
 * as soon as a decision needs its row counts. EXPLAIN makes the same pass with estimates.
 */
@NullMarked
package dev.tenon.cluster.plan;

import org.jspecify.annotations.NullMarked;
