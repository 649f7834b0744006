package dev.tenon.format.csv;

import dev.tenon.format.text.TextFile;

/** A cell to show in a message. */
record ExampleCell(TextFile text, long line, String value) {
    /** The most that is kept of a cell, which is more than a message shows. */
    static final int MAX_BYTES = 512;

    /** For a cell whose line was numbered {@code lineShift} too low. */
    ExampleCell shifted(long lineShift) {
        return new ExampleCell(text, line + lineShift, value);
    }

    /** {@code problem} continues the sentence that names the cell and its column, and ends with the remedy. */
    String message(String column, String problem) {
        return text.message(line, "has %s in column \"%s\", %s".formatted(TextFile.show(value), column, problem));
    }
}
