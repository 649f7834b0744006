/** Places runtime filters, from the build sides of joins to the scans that they prune. */
@NullMarked
package dev.tenon.optimize.filter;

import org.jspecify.annotations.NullMarked;
