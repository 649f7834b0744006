/** Window functions, over rows sorted by partition and order. */
@NullMarked
package dev.tenon.execute.window;

import org.jspecify.annotations.NullMarked;
