/** The join graph: relations, the conditions between them, and which reorderings are valid. */
@NullMarked
package dev.tenon.optimize.join.graph;

import org.jspecify.annotations.NullMarked;
