/** The budget from which everything that grows with the data reserves. */
@NullMarked
package dev.tenon.memory;

import org.jspecify.annotations.NullMarked;
