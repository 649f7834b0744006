/** The only way to a file: references that can travel, positional reads, listing, and writes that appear whole. */
@NullMarked
package dev.tenon.io;

import org.jspecify.annotations.NullMarked;
