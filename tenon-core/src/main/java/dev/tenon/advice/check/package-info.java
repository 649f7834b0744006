/** One class for each kind of fault that ADVISE looks for. */
@NullMarked
package dev.tenon.advice.check;

import org.jspecify.annotations.NullMarked;
