/**
 * Tenon's own tables: immutable table versions in Parquet files or in memory, transactions and their locks, and the database
 * folder.
 */
@NullMarked
package dev.tenon.storage;

import org.jspecify.annotations.NullMarked;
