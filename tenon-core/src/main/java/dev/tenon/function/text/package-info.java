/** UTF-8 text: searching it, building it, and converting numbers to and from it. */
@NullMarked
package dev.tenon.function.text;

import org.jspecify.annotations.NullMarked;
