/** Operators that hold nothing from one batch to the next. */
@NullMarked
package dev.tenon.execute.stream;

import org.jspecify.annotations.NullMarked;
