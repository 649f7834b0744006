/** Bound statements, with every name resolved: the binder's output, which the session runs. */
@NullMarked
package dev.tenon.plan.statement;

import org.jspecify.annotations.NullMarked;
