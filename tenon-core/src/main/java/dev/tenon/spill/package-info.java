/** Batches that move to a temporary file when memory is short, and come back when they are read. */
@NullMarked
package dev.tenon.spill;

import org.jspecify.annotations.NullMarked;
