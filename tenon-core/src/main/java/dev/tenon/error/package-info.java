/** Errors with their codes and positions in the SQL text, and the cancellation of statements. */
@NullMarked
package dev.tenon.error;

import org.jspecify.annotations.NullMarked;
