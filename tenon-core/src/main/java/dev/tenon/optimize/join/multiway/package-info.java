/** Plans multiway joins: finds the cyclic parts of a join graph, orders their variables, and weighs them against binary joins. */
@NullMarked
package dev.tenon.optimize.join.multiway;

import org.jspecify.annotations.NullMarked;
