/** Physical plans: how a query runs, as the optimizer chooses and the executor compiles it. */
@NullMarked
package dev.tenon.plan.physical;

import org.jspecify.annotations.NullMarked;
