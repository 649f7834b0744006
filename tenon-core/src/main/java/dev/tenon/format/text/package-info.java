/** What CSV and JSON share: decoding a file, and recognizing numbers and dates in text. */
@NullMarked
package dev.tenon.format.text;

import org.jspecify.annotations.NullMarked;
