/** The join index for prefixes, suffixes, substrings and LIKE patterns. */
@NullMarked
package dev.tenon.execute.join.pattern;

import org.jspecify.annotations.NullMarked;
