/** Files as tables: listing, format detection, Hive partitions, schema merging across files, and atomic COPY. */
@NullMarked
package dev.tenon.format;

import org.jspecify.annotations.NullMarked;
