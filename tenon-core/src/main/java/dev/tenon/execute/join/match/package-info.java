/** What every join algorithm implements, and the merge and nested-loop algorithms. */
@NullMarked
package dev.tenon.execute.join.match;

import org.jspecify.annotations.NullMarked;
