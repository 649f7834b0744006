/** Decorrelation: turns dependent joins into ordinary ones. */
@NullMarked
package dev.tenon.optimize.unnest;

import org.jspecify.annotations.NullMarked;
