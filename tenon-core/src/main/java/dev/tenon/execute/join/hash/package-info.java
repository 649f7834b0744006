/** The hash tables of a hash join, and the encoding of their keys. */
@NullMarked
package dev.tenon.execute.join.hash;

import org.jspecify.annotations.NullMarked;
