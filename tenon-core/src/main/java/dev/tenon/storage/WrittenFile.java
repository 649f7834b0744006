package dev.tenon.storage;

import dev.tenon.catalog.layout.Cell;
import java.io.Serializable;

/** A file of at least one row, all of one cell. */
record WrittenFile(Cell cell, long rowCount, StoredFile file) implements Serializable {}
