/**
 * Memory accounting: the budget from which everything that grows with the data reserves, and its arbitration among statements.
 */
@NullMarked
package dev.tenon.memory;

import org.jspecify.annotations.NullMarked;
