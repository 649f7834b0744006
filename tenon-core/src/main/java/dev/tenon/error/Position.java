package dev.tenon.error;

import java.io.Serializable;

/** A line and column in SQL text. Both start at 1, and the column counts code points. */
public record Position(int line, int column) implements Serializable {}
