/** Recognizes the join conditions that match a text of one side with a pattern of the other. */
@NullMarked
package dev.tenon.optimize.pattern;

import org.jspecify.annotations.NullMarked;
