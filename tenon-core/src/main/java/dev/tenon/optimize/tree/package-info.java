/** What all rules share: the list of rules, plan traversal and construction, and derived plan properties. */
@NullMarked
package dev.tenon.optimize.tree;

import org.jspecify.annotations.NullMarked;
