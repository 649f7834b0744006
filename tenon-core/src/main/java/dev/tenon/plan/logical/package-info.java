/** Logical plans: what a query computes, as the binder makes it and the rules rewrite it. */
@NullMarked
package dev.tenon.plan.logical;

import org.jspecify.annotations.NullMarked;
