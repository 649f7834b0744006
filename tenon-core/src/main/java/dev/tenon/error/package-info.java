/** The one exception that users can cause, with its codes and its place in the SQL text. */
@NullMarked
package dev.tenon.error;

import org.jspecify.annotations.NullMarked;
