/** Executes DDL and DML. Each write, key check, compaction and index build runs as an ordinary plan. */
@NullMarked
package dev.tenon.change;

import org.jspecify.annotations.NullMarked;
