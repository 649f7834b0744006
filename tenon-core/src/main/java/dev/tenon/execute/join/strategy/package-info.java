/** How a join runs once the size of its build side is known: in memory, partitioned, sorted or in blocks. */
@NullMarked
package dev.tenon.execute.join.strategy;

import org.jspecify.annotations.NullMarked;
