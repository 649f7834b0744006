/** What ADVISE knows about an executed query: its measured joins, column lineage, and diagnostic queries. */
@NullMarked
package dev.tenon.advice.analysis;

import org.jspecify.annotations.NullMarked;
