/** Plans LIMIT and top-N: cuts their input before its joins, and fetches wide columns after them. */
@NullMarked
package dev.tenon.optimize.limit;

import org.jspecify.annotations.NullMarked;
