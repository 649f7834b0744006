/** Streaming operators, which hold no rows from one batch to the next. */
@NullMarked
package dev.tenon.execute.stream;

import org.jspecify.annotations.NullMarked;
