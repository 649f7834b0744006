/** Hash aggregation: keys become group numbers, and one loop per aggregate updates arrays of state. */
@NullMarked
package dev.tenon.execute.aggregate;

import org.jspecify.annotations.NullMarked;
