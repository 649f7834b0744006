/** Immutable plans: the logical one says what to compute, and the physical one how. */
@NullMarked
package dev.tenon.plan;

import org.jspecify.annotations.NullMarked;
