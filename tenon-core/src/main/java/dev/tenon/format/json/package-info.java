/** Reads JSON lines, and arrays of objects, as tables. */
@NullMarked
package dev.tenon.format.json;

import org.jspecify.annotations.NullMarked;
