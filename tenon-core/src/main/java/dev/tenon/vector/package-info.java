/** Column batches, their hashing, and filters on keys. */
@NullMarked
package dev.tenon.vector;

import org.jspecify.annotations.NullMarked;
