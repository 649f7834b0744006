/** Rules that rewrite logical plans: lowering, simplification, pruning, pushdown and changes of join kind. */
@NullMarked
package dev.tenon.optimize.rewrite;

import org.jspecify.annotations.NullMarked;
