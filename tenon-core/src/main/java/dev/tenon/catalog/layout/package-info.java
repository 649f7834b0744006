/** The physical layout of a table: partitions, buckets and tablets. */
@NullMarked
package dev.tenon.catalog.layout;

import org.jspecify.annotations.NullMarked;
