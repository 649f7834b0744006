package dev.tenon.error;

import java.io.Serializable;

/** A place in SQL text. Both numbers start at 1, and the column counts code points. */
public record Position(int line, int column) implements Serializable {}
