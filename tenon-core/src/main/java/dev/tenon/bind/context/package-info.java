/** The inputs of binding one statement, and what the binder collects on the way: CTEs, hints, tables read and comparisons. */
@NullMarked
package dev.tenon.bind.context;

import org.jspecify.annotations.NullMarked;
