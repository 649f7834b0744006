/** Bound relations and the column names that they expose, with the errors for names that do not resolve.
 * It uses no other part of the binder. */
@NullMarked
package dev.tenon.bind.scope;

import org.jspecify.annotations.NullMarked;
