/** What all rewrites share: walking and building logical plans, and what is certain of their rows. */
@NullMarked
package dev.tenon.optimize.tree;

import org.jspecify.annotations.NullMarked;
