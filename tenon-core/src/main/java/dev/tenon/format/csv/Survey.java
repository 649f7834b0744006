package dev.tenon.format.csv;

import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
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
public final class Survey {
    /** Some tens of thousands of rows. */
    static final int BLOCK_BYTES = 4 << 20;

    private static final int LINE_SEARCH_BYTES = 16 * 1024;
    private static final int ROWS_PER_SCAN = 1024;

    private final Layout layout;
    private final CsvOptions options;
    private final List<ColumnProfile> profiles;
    private final List<CsvSplit> splits = new ArrayList<>();
    private final LastRows lastRows = new LastRows();
    private long firstNullLikeLine;

    /** The findings in one block. Its lines were numbered from {@code split.firstLine()}, which a guess puts at 1. */
    private record Block(
            CsvSplit split, long lineCount, List<ColumnProfile> profiles, long firstNullLikeLine, LastRows lastRows) {}

    private Survey(Layout layout, CsvOptions options) {
        this.layout = layout;
        this.options = options;
        this.profiles = newProfiles();
    }

    public static Survey of(FileRef file, CsvOptions options) {
        return of(file, options, BLOCK_BYTES);
    }

    static Survey of(FileRef file, CsvOptions options, int blockBytes) {
        Survey survey =
                new Survey(new Sniffer(TextFile.of(file, options.encoding()), options, buffers()).sniff(), options);
        if (!survey.layout.names().isEmpty()) {
            survey.surveyBlocks(survey.guessStarts(blockBytes));
        }
        return survey;
    }

    Layout layout() {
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

    /** See {@link LastRows#totalLine}. */
    long totalLine() {
        return lastRows.totalLine();
    }

    /** The starts of lines about a block apart, and last the end of everything. */
    private List<Long> guessStarts(int blockBytes) {
        List<Long> starts = new ArrayList<>(List.of(layout.dataOffset()));
        FileRef file = layout.text().file();
        byte[] bytes = new byte[Math.min(blockBytes, LINE_SEARCH_BYTES)];
        try (InputFile input = file.open()) {
            long last = layout.text().isSeekable() ? file.size() - bytes.length : 0;
            for (long offset = layout.dataOffset() + blockBytes; offset < last; offset += blockBytes) {
                input.read(offset, bytes, 0, bytes.length);
                int lineEnd = new String(bytes, StandardCharsets.ISO_8859_1).indexOf('\n');
                if (lineEnd >= 0) {
                    starts.add(offset + lineEnd + 1);
                }
            }
        }
        starts.add(Long.MAX_VALUE);
        return starts;
    }

    private void surveyBlocks(List<Long> starts) {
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
                add(block, line);
                offset = block.split().end();
                line += block.lineCount();
            }
        }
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
        LastRows last = new LastRows();
        try (RowScanner rows = new RowScanner(layout, options, buffers())) {
            rows.scanner().open(start, stop, firstLine);
            long rowCount = 0;
            for (int count = rows.next(ROWS_PER_SCAN); count > 0; count = rows.next(ROWS_PER_SCAN)) {
                rowCount += count;
                last.add(rows, count);
                for (int column = 0; column < found.size(); column++) {
                    found.get(column).add(rows, count, column, layout.text());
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
        }
        for (int column = 0; column < profiles.size(); column++) {
            profiles.get(column).add(block.profiles().get(column), lineShift);
        }
        lastRows.add(block.lastRows(), lineShift);
        if (firstNullLikeLine == 0 && block.firstNullLikeLine() > 0) {
            firstNullLikeLine = block.firstNullLikeLine() + lineShift;
        }
    }

    private List<ColumnProfile> newProfiles() {
        return layout.names().stream().map(name -> new ColumnProfile(options)).toList();
    }

    /** A survey is part of planning, and its buffers are bounded by the longest record: it stands outside the budget. */
    private static Reservation buffers() {
        return new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a survey");
    }
}
