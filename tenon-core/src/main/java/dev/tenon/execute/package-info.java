/** Runs physical plans on the threads of this JVM. */
@NullMarked
package dev.tenon.execute;

import org.jspecify.annotations.NullMarked;
