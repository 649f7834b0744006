/** Checks that the types inferred for text files cannot change the answer of a statement. */
@NullMarked
package dev.tenon.bind.inference;

import org.jspecify.annotations.NullMarked;
