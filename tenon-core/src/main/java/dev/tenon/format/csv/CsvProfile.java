package dev.tenon.format.csv;

import dev.tenon.error.TenonException;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What one pass over a whole CSV file found: where its splits start, how many rows they have, and which types its columns
 * can be. No later row can then surprise a query.
 *
 * <p>A line break may lie within quotes, so only the record before can tell where a record starts. Blocks are therefore
 * surveyed in parallel on the guess that a line starts a record, and one is surveyed again if the block before it turns out
 * to end elsewhere.
 */
public final class CsvProfile {
    /** Some tens of thousands of rows. */
    static final int BLOCK_BYTES = 4 << 20;

    private static final int LINE_SEARCH_BYTES = 16 * 1024;
    private static final int ROWS_PER_SCAN = 1024;

    private final CsvLayout layout;
    private final CsvOptions options;
    private final List<ColumnProfile> profiles;
    private final List<CsvSplit> splits = new ArrayList<>();
    private final int footerRows;
    private long lastLine;
    private long firstNullLikeLine;

    /** The findings in one block. Its lines were numbered from {@code split.firstLine()}, which a guess puts at 1. */
    private record Block(
            CsvSplit split,
            long lineCount,
            List<ColumnProfile> profiles,
            long firstNullLikeLine,
            List<MaterializedRow> lastRows) {}

    private CsvProfile(CsvLayout layout, CsvOptions options, int footerRows) {
        this.footerRows = footerRows;
        this.layout = layout;
        this.options = options;
        this.profiles = newProfiles();
    }

    public static CsvProfile of(FileRef file, CsvOptions options) {
        return of(file, options, BLOCK_BYTES);
    }

    static CsvProfile of(FileRef file, CsvOptions options, int blockBytes) {
        CsvLayout layout = new CsvSniffer(TextFile.of(file, options.encoding()), options, buffers()).sniff();
        CsvProfile survey = new CsvProfile(layout, options, Objects.requireNonNullElse(options.footerRows(), 0));
        List<MaterializedRow> lastRows = layout.names().isEmpty() ? List.of() : survey.surveyBlocks(blockBytes);
        boolean mayHaveTotals = options.footerRows() == null
                && !options.allText()
                && !layout.dialect().isDump();
        if (mayHaveTotals && TotalsRowDetector.endsWithTotals(survey, lastRows)) {
            survey = new CsvProfile(layout, options, 1);
            survey.surveyBlocks(blockBytes);
        }
        return survey;
    }

    CsvLayout layout() {
        return layout;
    }

    List<ColumnProfile> profiles() {
        return profiles;
    }

    List<CsvSplit> splits() {
        return splits;
    }

    /** See {@link RowScanner#firstNullLikeLine}. */
    long firstNullLikeLine() {
        return firstNullLikeLine;
    }

    /** The line on which the last row starts. */
    long lastLine() {
        return lastLine;
    }

    long rowCount() {
        return splits.stream().mapToLong(CsvSplit::rowCount).sum();
    }

    /** The rows left out below the table, whether the user or the survey found them. */
    int footerRows() {
        return footerRows;
    }

    RowScanner newScanner() {
        return new RowScanner(layout, options, buffers());
    }

    /** Where the rows end: at the end of the text, or where the records that {@code skip_footer} names begin. */
    private long dataEnd() {
        if (footerRows == 0) {
            return Long.MAX_VALUE;
        }
        Deque<Long> lastStarts = new ArrayDeque<>();
        try (RecordScanner scanner = new RecordScanner(layout.text(), layout.dialect(), buffers())) {
            scanner.open(layout.dataOffset(), Long.MAX_VALUE, layout.dataLine());
            long start = scanner.offset();
            for (Records record = scanner.scan(1); record.size() > 0; record = scanner.scan(1)) {
                if (!IntStream.range(0, record.width(0)).allMatch(record::isBlank)) {
                    lastStarts.add(start);
                }
                if (lastStarts.size() > footerRows) {
                    lastStarts.remove();
                }
                start = scanner.offset();
            }
        }
        return lastStarts.isEmpty() ? Long.MAX_VALUE : lastStarts.element();
    }

    /** The starts of lines about a block apart, and last the end of everything. */
    private List<Long> guessStarts(int blockBytes) {
        List<Long> starts = new ArrayList<>(List.of(layout.dataOffset()));
        long end = dataEnd();
        FileRef file = layout.text().file();
        byte[] bytes = new byte[Math.min(blockBytes, LINE_SEARCH_BYTES)];
        try (InputFile input = file.open()) {
            long last = layout.text().isSeekable() ? Math.min(end, file.size()) - bytes.length : 0;
            for (long offset = layout.dataOffset() + blockBytes; offset < last; offset += blockBytes) {
                input.read(offset, bytes, 0, bytes.length);
                int lineEnd = new String(bytes, StandardCharsets.ISO_8859_1).indexOf('\n');
                if (lineEnd >= 0) {
                    starts.add(offset + lineEnd + 1);
                }
            }
        }
        starts.add(end);
        return starts;
    }

    /** Returns the {@link TotalsRowDetector#LAST_ROWS}. */
    private List<MaterializedRow> surveyBlocks(int blockBytes) {
        List<Long> starts = guessStarts(blockBytes);
        List<MaterializedRow> lastRows = new ArrayList<>();
        long offset = layout.dataOffset();
        long line = layout.dataLine();
        // Going in rounds finds an early error early, and bounds the profiles that wait.
        int round = 4 * Runtime.getRuntime().availableProcessors();
        for (int first = 0; first < starts.size() - 1; first += round) {
            List<Optional<Block>> guesses = IntStream.range(first, Math.min(first + round, starts.size() - 1))
                    .parallel()
                    .mapToObj(index -> guess(starts.get(index), starts.get(index + 1)))
                    .toList();
            for (int index = 0; index < guesses.size(); index++) {
                Optional<Block> guess = guesses.get(index);
                Block block = guess.isPresent() && guess.get().split().start() == offset
                        ? guess.get()
                        : surveyBlock(offset, starts.get(first + index + 1), line);
                add(block, line, lastRows);
                offset = block.split().end();
                line += block.lineCount();
            }
        }
        return lastRows;
    }

    /** An error here may come of a wrong start. If it is real, it comes again with its true line. */
    private Optional<Block> guess(long start, long stop) {
        try {
            return Optional.of(surveyBlock(start, stop, 1));
        } catch (TenonException e) {
            return Optional.empty();
        }
    }

    private Block surveyBlock(long start, long stop, long firstLine) {
        List<ColumnProfile> found = newProfiles();
        List<MaterializedRow> last = new ArrayList<>();
        boolean mayEscape = layout.has(CsvLayout.WriterTrait.MAY_ESCAPE);
        try (RowScanner rows = newScanner()) {
            rows.scanner().open(start, stop, firstLine);
            long rowCount = 0;
            for (int count = rows.next(ROWS_PER_SCAN); count > 0; count = rows.next(ROWS_PER_SCAN)) {
                rowCount += count;
                mayEscape = mayEscape && !rows.findBackslash();
                for (int row = Math.max(0, count - TotalsRowDetector.LAST_ROWS); row < count; row++) {
                    addLast(last, MaterializedRow.of(rows, row, found.size()));
                }
                for (int column = 0; column < found.size(); column++) {
                    found.get(column).add(rows, count, column, layout.text());
                }
            }
            CsvSplit split = new CsvSplit(start, rows.scanner().offset(), firstLine, rowCount);
            return new Block(split, rows.scanner().line() - firstLine, found, rows.firstNullLikeLine(), last);
        }
    }

    private void add(Block block, long firstLine, List<MaterializedRow> lastRows) {
        CsvSplit split = block.split();
        long lineShift = firstLine - split.firstLine();
        if (split.rowCount() > 0) {
            splits.add(new CsvSplit(split.start(), split.end(), firstLine, split.rowCount()));
            block.lastRows().forEach(row -> addLast(lastRows, row.shifted(lineShift)));
            lastLine = lastRows.get(lastRows.size() - 1).line();
        }
        for (int column = 0; column < profiles.size(); column++) {
            profiles.get(column).add(block.profiles().get(column), lineShift);
        }

        if (firstNullLikeLine == 0 && block.firstNullLikeLine() > 0) {
            firstNullLikeLine = block.firstNullLikeLine() + lineShift;
        }
    }

    private static void addLast(List<MaterializedRow> last, MaterializedRow row) {
        if (last.size() == TotalsRowDetector.LAST_ROWS) {
            last.remove(0);
        }
        last.add(row);
    }

    private List<ColumnProfile> newProfiles() {
        return layout.names().stream().map(name -> new ColumnProfile(options)).toList();
    }

    /** A survey is part of planning, and its buffers are bounded by the longest record: it stands outside the budget. */
    private static Reservation buffers() {
        return new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a survey");
    }
}
