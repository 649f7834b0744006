/** Statements with every name resolved: what the binder hands to the session. */
@NullMarked
package dev.tenon.plan.statement;

import org.jspecify.annotations.NullMarked;
