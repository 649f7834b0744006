/** Carries out the statements that change a database. Each write, check, merge and index build is a plan like any other. */
@NullMarked
package dev.tenon.change;

import org.jspecify.annotations.NullMarked;
