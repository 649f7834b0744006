/** Runtime statistics of a query, by plan node, for {@code EXPLAIN ANALYZE} and the profile. */
@NullMarked
package dev.tenon.profile;

import org.jspecify.annotations.NullMarked;
