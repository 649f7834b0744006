package dev.tenon.format.csv;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A non-blank record that {@link CsvSniffer} sampled, with the offset and line at which it and the next record start. */
record SampledRecord(List<String> cells, BitSet quoted, long offset, long line, long nextOffset, long nextLine) {
    int width() {
        return cells.size();
    }

    boolean allQuoted() {
        return quoted.cardinality() == cells.size();
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    String cell(int column) {
        return column < cells.size() ? cells.get(column).strip() : "";
    }

    boolean hasDumpedNull() {
        return IntStream.range(0, width())
                .anyMatch(column -> !quoted.get(column) && cells.get(column).equals(CsvDialect.DUMPED_NULL));
    }
}
