/** The functions on lists, maps and structs. */
@NullMarked
package dev.tenon.function.nested;

import org.jspecify.annotations.NullMarked;
