/** The index nested-loop join. */
@NullMarked
package dev.tenon.execute.join.lookup;

import org.jspecify.annotations.NullMarked;
