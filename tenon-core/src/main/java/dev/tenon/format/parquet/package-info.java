/** Reads and writes Parquet, a batch of values at a time. */
@NullMarked
package dev.tenon.format.parquet;

import org.jspecify.annotations.NullMarked;
