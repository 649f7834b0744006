/** What the formats of text share: decoding a file, and telling numbers and dates from other text. */
@NullMarked
package dev.tenon.format.text;

import org.jspecify.annotations.NullMarked;
