/** Named tables and views, and what any source or target of rows must offer. */
@NullMarked
package dev.tenon.catalog;

import org.jspecify.annotations.NullMarked;
