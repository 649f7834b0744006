/** What ADVISE knows of a query that has run: its measured joins, column lineage, and probe queries. */
@NullMarked
package dev.tenon.advice.analysis;

import org.jspecify.annotations.NullMarked;
