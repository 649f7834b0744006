/** All file access: serializable file references, positional reads, listing, and atomic writes. */
@NullMarked
package dev.tenon.io;

import org.jspecify.annotations.NullMarked;
