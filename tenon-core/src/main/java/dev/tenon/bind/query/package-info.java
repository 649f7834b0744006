/** Binds queries and expressions: resolves names, checks types and builds the logical plan. */
@NullMarked
package dev.tenon.bind.query;

import org.jspecify.annotations.NullMarked;
