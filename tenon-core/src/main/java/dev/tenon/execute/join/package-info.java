/** Join algorithms, which only find candidate pairs of rows, and the one operator that makes each join kind of them. */
@NullMarked
package dev.tenon.execute.join;

import org.jspecify.annotations.NullMarked;
