/** Where the rows of a table are stored: partitions, buckets and tablets. */
@NullMarked
package dev.tenon.catalog.layout;

import org.jspecify.annotations.NullMarked;
