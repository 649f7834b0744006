/** The checks of ADVISE, one class for each kind of problem. */
@NullMarked
package dev.tenon.advice.check;

import org.jspecify.annotations.NullMarked;
