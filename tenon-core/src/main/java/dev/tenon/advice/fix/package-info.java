/** Generates the SQL of fixes. */
@NullMarked
package dev.tenon.advice.fix;

import org.jspecify.annotations.NullMarked;
