/** The tables that a database holds itself. */
@NullMarked
package dev.tenon.storage;

import org.jspecify.annotations.NullMarked;
