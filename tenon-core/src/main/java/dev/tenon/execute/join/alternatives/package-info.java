/** The index of a join on ORs, which combines hash tables and sorted indexes. */
@NullMarked
package dev.tenon.execute.join.alternatives;

import org.jspecify.annotations.NullMarked;
