package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;
import java.io.Serializable;

/** A file of at least one row, all of one tablet. */
record WrittenFile(Tablet tablet, long rowCount, StoredFile file) implements Serializable {}
