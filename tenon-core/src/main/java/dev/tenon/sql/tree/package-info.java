/** The syntax tree: immutable records that keep their position in the text. */
@NullMarked
package dev.tenon.sql.tree;

import org.jspecify.annotations.NullMarked;
