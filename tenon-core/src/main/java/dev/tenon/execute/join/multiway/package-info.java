/**
 * The multiway join: Generic Join (Ngo, Ré and Rudra, "Skew Strikes Back") over sorted tries. It binds one variable at a time,
 * to the intersection of the partner lists that the inputs have for the variables bound so far.
 */
@NullMarked
package dev.tenon.execute.join.multiway;

import org.jspecify.annotations.NullMarked;
