/** The interfaces through which tables and files are read and written. */
@NullMarked
package dev.tenon.catalog.source;

import org.jspecify.annotations.NullMarked;
