package dev.tenon.catalog.source;

import dev.tenon.vector.Vector;

/**
 * Rows of a column of numbers, as positions in a dictionary. The dictionary borrows nothing, and is the same object for as long
 * as it has the same entries. NULL may be one of them, and some may belong to no row.
 */
public record DictionaryIds(Vector dictionary, int[] ids) {}
