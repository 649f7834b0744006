/** What the file formats share: options, buffers and the check of UTF-8. */
@NullMarked
package dev.tenon.format.common;

import org.jspecify.annotations.NullMarked;
