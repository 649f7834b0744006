package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;
import java.io.Serializable;

/** A finished data file or index file. It has at least one row, and all its rows belong to one tablet. */
record WrittenFile(Tablet tablet, long rowCount, StoredFile file) implements Serializable {}
