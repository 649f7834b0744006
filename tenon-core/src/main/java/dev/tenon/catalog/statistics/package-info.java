/** Statistics and samples of tables, for the optimizer. */
@NullMarked
package dev.tenon.catalog.statistics;

import org.jspecify.annotations.NullMarked;
