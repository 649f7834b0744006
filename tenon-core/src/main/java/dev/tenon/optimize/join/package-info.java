/** Plans a tree of joins: reorders it, and turns the result into physical joins. */
@NullMarked
package dev.tenon.optimize.join;

import org.jspecify.annotations.NullMarked;
