/** SQL types, and single values of them as Java objects. */
@NullMarked
package dev.tenon.type;

import org.jspecify.annotations.NullMarked;
