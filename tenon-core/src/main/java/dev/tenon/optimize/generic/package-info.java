/** Generic plans, which are made once for a prepared query and then run with any values of its parameters. */
@NullMarked
package dev.tenon.optimize.generic;

import org.jspecify.annotations.NullMarked;
