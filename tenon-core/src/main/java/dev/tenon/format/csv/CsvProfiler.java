package dev.tenon.format.csv;

import dev.tenon.error.TenonException;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a {@link CsvProfile} by one pass over a whole file.
 *
 * <p>A line break may be inside quotes, so only the previous record shows where a record starts. Blocks are therefore
 * profiled in parallel on the guess that a line starts a record, and a block is profiled again if the one before it turns
 * out to end elsewhere.
 */
final class CsvProfiler {
    /** Some tens of thousands of rows. */
    static final int BLOCK_BYTES = 4 << 20;

    private static final int LINE_SEARCH_BYTES = 16 * 1024;
    private static final int ROWS_PER_SCAN = 1024;

    /** Bounds the column profiles of the blocks of one round, so that a very wide file is profiled a few blocks at a time. */
    private static final int MAX_PROFILES_PER_ROUND = 4096;

    private final CsvLayout layout;
    private final CsvOptions options;
    private final Reservation memory;
    private final List<ColumnProfile> profiles;
    private final List<CsvSplit> splits = new ArrayList<>();
    private final int footerRows;

    /** The last {@link TotalsRowDetector#LAST_ROWS} rows so far. */
    private final List<MaterializedRow> lastRows = new ArrayList<>();

    private long firstNullLikeLine;

    /** The findings in one block. Its lines were numbered from {@code split.firstLine()}, which a guess puts at 1. */
    private record Block(
            CsvSplit split,
            long lineCount,
            List<ColumnProfile> profiles,
            long firstNullLikeLine,
            List<MaterializedRow> lastRows) {}

    private CsvProfiler(CsvLayout layout, CsvOptions options, int footerRows, Reservation memory) {
        this.footerRows = footerRows;
        this.layout = layout;
        this.options = options;
        this.memory = memory;
        this.profiles = newProfiles();
    }

    /** A file that turns out to end in a row of totals is profiled a second time, without that row. */
    static CsvProfile profile(FileRef file, CsvOptions options, int blockBytes, Reservation memory) {
        CsvLayout layout = new CsvSniffer(TextFile.of(file, options.encoding()), options, memory).sniff();
        CsvProfiler profiler =
                new CsvProfiler(layout, options, Objects.requireNonNullElse(options.footerRows(), 0), memory);
        CsvProfile profile = profiler.run(blockBytes);
        boolean mayHaveTotals = options.footerRows() == null
                && !options.allText()
                && !layout.dialect().isDump();
        return mayHaveTotals && TotalsRowDetector.endsWithTotals(profile, profiler.lastRows, profiler::newScanner)
                ? new CsvProfiler(layout, options, 1, memory).run(blockBytes)
                : profile;
    }

    private CsvProfile run(int blockBytes) {
        if (!layout.names().isEmpty()) {
            profileBlocks(blockBytes);
        }
        long lastLine =
                lastRows.isEmpty() ? 0 : lastRows.get(lastRows.size() - 1).line();
        return new CsvProfile(layout, profiles, List.copyOf(splits), footerRows, lastLine, firstNullLikeLine);
    }

    private RowScanner newScanner() {
        return new RowScanner(layout, options, memory);
    }

    /** Where the rows end: at the end of the text, or where the records that {@code skip_footer} names begin. */
    private long dataEnd() {
        if (footerRows == 0) {
            return Long.MAX_VALUE;
        }
        Deque<Long> lastStarts = new ArrayDeque<>();
        try (RecordScanner scanner = new RecordScanner(layout.text(), layout.dialect(), memory)) {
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

    private void profileBlocks(int blockBytes) {
        List<Long> starts = guessStarts(blockBytes);
        long offset = layout.dataOffset();
        long line = layout.dataLine();
        // Rounds report an early error early, and bound the number of blocks that wait to be merged.
        int round = Math.min(
                Math.min(4 * Runtime.getRuntime().availableProcessors(), starts.size() - 1),
                Math.max(1, MAX_PROFILES_PER_ROUND / profiles.size()));
        long roundBytes = (long) round * profiles.size() * (ColumnProfile.BYTES + NumberShapeCache.BYTES);
        memory.grow(roundBytes);
        for (int first = 0; first < starts.size() - 1; first += round) {
            List<Optional<Block>> guesses = IntStream.range(first, Math.min(first + round, starts.size() - 1))
                    .parallel()
                    .mapToObj(index -> guess(starts.get(index), starts.get(index + 1)))
                    .toList();
            for (int index = 0; index < guesses.size(); index++) {
                Optional<Block> guess = guesses.get(index);
                Block block = guess.isPresent() && guess.get().split().start() == offset
                        ? guess.get()
                        : profileBlock(offset, starts.get(first + index + 1), line);
                add(block, line);
                offset = block.split().end();
                line += block.lineCount();
            }
        }
        memory.shrink(roundBytes);
    }

    /** An error here may be due to a wrong start. A real one recurs in the second attempt, with its true line. */
    private Optional<Block> guess(long start, long stop) {
        try {
            return Optional.of(profileBlock(start, stop, 1));
        } catch (TenonException e) {
            return Optional.empty();
        }
    }

    private Block profileBlock(long start, long stop, long firstLine) {
        List<ColumnProfile> found = newProfiles();
        List<NumberShapeCache> shapes =
                Stream.generate(NumberShapeCache::new).limit(found.size()).toList();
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
                    found.get(column).add(rows, count, column, layout.text(), shapes.get(column));
                }
            }
            CsvSplit split = new CsvSplit(start, rows.scanner().offset(), firstLine, rowCount);
            return new Block(split, rows.scanner().line() - firstLine, found, rows.firstNullLikeLine(), last);
        }
    }

    private void add(Block block, long firstLine) {
        CsvSplit split = block.split();
        long lineShift = firstLine - split.firstLine();
        if (split.rowCount() > 0) {
            splits.add(new CsvSplit(split.start(), split.end(), firstLine, split.rowCount()));
            block.lastRows().forEach(row -> addLast(lastRows, row.shifted(lineShift)));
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
}
