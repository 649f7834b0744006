/** Files as tables: finds them, chooses their format and joins several into one table. */
@NullMarked
package dev.tenon.format;

import org.jspecify.annotations.NullMarked;
