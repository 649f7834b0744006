/** The rewrites that are not about joins: lowering, simplification and pruning. */
@NullMarked
package dev.tenon.optimize.rewrite;

import org.jspecify.annotations.NullMarked;
