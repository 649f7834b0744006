/**
 * The state that the tasks of one join share. A join algorithm only finds candidate pairs of rows; one prober applies the join
 * kind to the pairs of any algorithm.
 */
@NullMarked
package dev.tenon.execute.join;

import org.jspecify.annotations.NullMarked;
