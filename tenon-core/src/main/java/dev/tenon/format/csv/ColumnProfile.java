package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.DateScanner;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.NumberShape;
import dev.tenon.format.text.TextFile;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Type inference for one column: the candidate types and formats that all its cells so far allow. A cell can only
 * eliminate candidates, so the profiles of blocks and files can be merged.
 */
final class ColumnProfile {
    /** An estimate of the heap size of one, with a few example cells. */
    static final int BYTES = 1000;

    private static final long LOWER_CASE = 0x20_2020_2020L;
    private static final long TRUE = 0x6575_7274L;
    private static final long FALSE = 0x65_736C_6166L;

    private final List<DatePattern> patterns;
    private final NumberShape withPoint = new NumberShape('.');
    private final NumberShape withComma = new NumberShape(',');

    private final OutlierDetector outliers;
    private boolean booleans = true;
    private boolean times = true;

    /** A bit for each of the patterns that fits. */
    private int fittingPatterns;

    private int dateKinds;

    /** The first cell with a decimal or grouping mark, or else the first cell; null while every cell is NULL. */
    private @Nullable ExampleCell example;

    private boolean exampleHasMarks;

    /** Whether a cell that is NULL among numbers would not be among text: NA, or the empty string. */
    private boolean hasText;

    private boolean hasMissingValues;

    ColumnProfile(CsvOptions options) {
        this.patterns = options.datePatterns();
        this.outliers = new OutlierDetector(patterns);
        this.fittingPatterns = (1 << patterns.size()) - 1;
    }

    /** Adds one column of the scanner's rows. */
    void add(RowScanner rows, int count, int column, TextFile text, NumberShapeCache shapes) {
        Records records = rows.records();
        DateScanner dates = new DateScanner();
        for (int row = 0; row < count && (isOpen() || outliers.wantsCells()); row++) {
            row = outliers.wantsVotes() ? row : skipKnown(rows, row, count - 1, column, shapes);
            int field = rows.field(row, column);
            int start = field == RowScanner.MISSING ? 0 : records.trimmedStart(field);
            int end = field == RowScanner.MISSING ? 0 : records.trimmedEnd(field, start);
            boolean isNull = rows.isNullValue(start, end);
            if (isNull || (mayBeMissing(records.data(), start) && MissingValues.contains(records.data(), start, end))) {
                hasText |= field != RowScanner.MISSING && !rows.isNullText(field);
                hasMissingValues |= !isNull;
                // Among numbers it is a DOUBLE.
                if (!isNull && records.text(field).strip().equalsIgnoreCase("nan")) {
                    withPoint.add(records.data(), start, end);
                    withComma.add(records.data(), start, end);
                }
            } else {
                int open = openCandidates();
                add(records.data(), start, end, dates);
                int ruledOut = open & ~allowedCandidates();
                if (ruledOut != 0 || isBetterExample(withPoint.hasMarks())) {
                    ExampleCell cell = new ExampleCell(
                            text,
                            rows.line(row),
                            records.excerpt(field, ExampleCell.MAX_BYTES).strip());
                    outliers.ruledOut(ruledOut, cell);
                    offer(cell, withPoint.hasMarks());
                }
            }
        }
    }

    /** Merges a profile of later rows, whose lines were numbered {@code lineShift} too low. */
    void add(ColumnProfile other, long lineShift) {
        outliers.add(other.outliers, openCandidates(), lineShift);
        withPoint.add(other.withPoint);
        withComma.add(other.withComma);
        hasText |= other.hasText;
        hasMissingValues |= other.hasMissingValues;
        booleans &= other.booleans;
        times &= other.times;
        fittingPatterns &= other.fittingPatterns;
        dateKinds |= other.dateKinds;
        if (other.example != null) {
            offer(other.example.shifted(lineShift), other.exampleHasMarks);
        }
    }

    OutlierDetector outliers() {
        return outliers;
    }

    boolean isEmpty() {
        return example == null;
    }

    /** Whether every cell is NULL, whatever type the column has. */
    boolean isAllNull() {
        return isEmpty() && !hasText;
    }

    boolean isBlank() {
        return isEmpty() && !hasMissingValues;
    }

    boolean hasNegatives() {
        return withPoint.hasNegatives() || withComma.hasNegatives();
    }

    ExampleCell example() {
        return requireNonNull(example);
    }

    boolean isBoolean() {
        return booleans && !isEmpty();
    }

    boolean isTime() {
        return times && !isEmpty();
    }

    NumberShape number(char decimalSeparator) {
        return decimalSeparator == '.' ? withPoint : withComma;
    }

    /** The patterns that fit every cell. None does if only some cells have a time zone. */
    List<DatePattern> datePatterns() {
        return IntStream.range(0, dateType().equals(Type.VARCHAR) ? 0 : patterns.size())
                .filter(index -> (fittingPatterns >> index & 1) != 0)
                .mapToObj(patterns::get)
                .toList();
    }

    /** The type of the dates or times of day. */
    Type dateType() {
        return DateScanner.typeOf(dateKinds);
    }

    /**
     * Skips cells that cannot change the profile. Returns the first other row from {@code first} on, and {@code last}
     * at most.
     */
    private int skipKnown(RowScanner rows, int first, int last, int column, NumberShapeCache shapes) {
        boolean onlyNumbers = fittingPatterns == 0
                && !booleans
                && !times
                && !withPoint.isFloating()
                && !withComma.isFloating()
                && !rows.hasNullText();
        boolean onlyIsoDates = fittingPatterns == 1
                && patterns.get(0).equals(DatePattern.ISO)
                && (dateKinds & DateScanner.DATE) != 0
                && !withPoint.isOpen()
                && !withComma.isOpen()
                && !booleans
                && !times;
        boolean withEnding = withPoint.watchesZeros() || withComma.watchesZeros();
        Records records = rows.records();
        int row = first;
        for (; row < last && (onlyNumbers || onlyIsoDates); row++) {
            int field = rows.field(row, column);
            if (field == RowScanner.MISSING
                    || !(onlyNumbers
                            ? shapes.repeats(records.data(), records.start(field), records.end(field), withEnding)
                            : DateScanner.isPlainIsoDate(records.data(), records.start(field), records.end(field)))) {
                break;
            }
        }
        return row;
    }

    /** A quick test that saves a boolean column the look-up in {@link MissingValues}. */
    private static boolean mayBeMissing(byte[] data, int start) {
        return (data[start] | ' ') != 't' && (data[start] | ' ') != 'f';
    }

    private boolean isBetterExample(boolean hasMarks) {
        return example == null || (hasMarks && !exampleHasMarks);
    }

    private void offer(ExampleCell cell, boolean hasMarks) {
        if (isBetterExample(hasMarks)) {
            example = cell;
            exampleHasMarks = hasMarks;
        }
    }

    /** A bit for each candidate format, numbered as in {@link OutlierDetector}, that no cell has eliminated. */
    private int openCandidates() {
        return isEmpty() ? -1 : allowedCandidates();
    }

    private int allowedCandidates() {
        return fittingPatterns
                | (((withPoint.isPossible() ? 1 : 0) | (withComma.isPossible() ? 2 : 0)) << patterns.size());
    }

    /** Whether the column may yet be something other than text. */
    private boolean isOpen() {
        return withPoint.isOpen() || withComma.isOpen() || fittingPatterns != 0 || booleans || times;
    }

    private void add(byte[] data, int start, int end, DateScanner dates) {
        if (outliers.wantsVotes()) {
            outliers.vote(data, start, end, dates);
        }
        outliers.measure(data, start, end);
        withPoint.add(data, start, end);
        withComma.add(data, start, end);
        booleans = booleans && isBoolean(data, start, end - start);
        if (times) {
            int kind = dates.matchTime(data, start, end);
            dateKinds |= kind;
            times = kind != DateScanner.NO_MATCH;
        }
        for (int rest = fittingPatterns; rest != 0; rest &= rest - 1) {
            int index = Integer.numberOfTrailingZeros(rest);
            int kind = dates.match(patterns.get(index), data, start, end);
            dateKinds |= kind;
            fittingPatterns &= kind == DateScanner.NO_MATCH ? ~(1 << index) : -1;
        }
    }

    private static boolean isBoolean(byte[] data, int start, int length) {
        if (length != 4 && length != 5) {
            return false;
        }
        long word = Bytes.getPartialLong(data, start, length) | (LOWER_CASE >>> ((5 - length) * Byte.SIZE));
        return word == TRUE || word == FALSE;
    }
}
