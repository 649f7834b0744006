/** JSON text: its scanner and writer, paths into it, and the functions on it. */
@NullMarked
package dev.tenon.function.json;

import org.jspecify.annotations.NullMarked;
