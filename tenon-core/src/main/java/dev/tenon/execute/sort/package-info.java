/** Parallel radix sorting, and top-N. */
@NullMarked
package dev.tenon.execute.sort;

import org.jspecify.annotations.NullMarked;
