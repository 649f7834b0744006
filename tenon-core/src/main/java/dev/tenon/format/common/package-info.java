/** Helpers that the file formats share: options, column names, buffers and UTF-8 validation. */
@NullMarked
package dev.tenon.format.common;

import org.jspecify.annotations.NullMarked;
