package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.TextFile;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Detects a row of totals among a table's last rows, which would double every sum. The evidence is a label such as
 * "Total", gaps where the other rows have cells, and figures that are the sums of their columns. The file is read again
 * for the sums, but only if the last rows do not already rule them out.
 */
final class TotalsRowDetector {
    /** The number of rows that the profiler keeps from a table's end. */
    static final int LAST_ROWS = 8;

    private static final int MAX_FOOTER_ROWS = 4;
    private static final int ROWS_PER_SCAN = 1024;

    /** Without a label, a sum of fewer rows or digits is too often a coincidence. */
    private static final int MIN_CONCLUSIVE_ROWS = 3;

    private static final int MIN_CONCLUSIVE_DIGITS = 3;

    private static final String WORDS = "(grand |sub[- ]?)?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totale"
            + "|totaal|totalt|total g[eé]n[eé]ral|somme|suma|summa|soma|razem|итого|всего|合计|总计|合計|総計|總計|합계";
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;

    /** "Total:", "Total (EUR)" or "Subtotal East", which are almost never data. */
    private static final Pattern BARE_LABEL =
            Pattern.compile("\\W*((" + WORDS + ")( ?\\(.*)?|(grand |sub[- ]?)total .*)\\W*", FLAGS);

    /** A spreadsheet labels the subtotal of a group as in "East Total". */
    private static final Pattern LABEL = Pattern.compile(BARE_LABEL + "|.* (sub)?total\\W*", FLAGS);

    private static final Pattern AVERAGE = Pattern.compile("\\W*(average|avg|mean|median)\\W*", FLAGS);

    /** "Total sales", but also "Total Recall". */
    private static final Pattern MENTION = Pattern.compile("\\b(" + WORDS + "|overall)\\b|^all\\b", FLAGS);

    /** What may follow the label's word in a report, if anything does. */
    private static final Pattern MEASURE =
            Pattern.compile("(|sales|revenue|amount|costs?|expenses|income|for .*|q\\d.*|\\d+)\\W*", FLAGS);

    private final CsvProfile profile;
    private final Supplier<RowScanner> scanners;
    private final MaterializedRow row;

    /** The last few of the rows above it, of which there are {@link #rowsAbove}. */
    private final List<MaterializedRow> above;

    private final long rowsAbove;

    /** The column of the label, or -1. */
    private final int label;

    private TotalsRowDetector(
            CsvProfile profile, List<MaterializedRow> last, int rowsBelow, Supplier<RowScanner> scanners) {
        this.scanners = scanners;
        this.profile = profile;
        this.above = last.subList(0, last.size() - 1 - rowsBelow);
        this.row = last.get(above.size());
        this.rowsAbove = profile.rowCount() - 1 - rowsBelow;
        IntStream leading = columns(column -> !row.cell(column).isEmpty())
                .limit(2)
                .filter(column -> MENTION.matcher(row.cell(column)).find());
        // Further right, "Total" may also be a category that the rows above have.
        IntStream later = columns(column -> BARE_LABEL.matcher(row.cell(column)).matches()
                && above.stream().noneMatch(other -> other.cell(column).equals(row.cell(column))));
        this.label = IntStream.concat(leading, later).findFirst().orElse(-1);
    }

    /**
     * Whether the last row holds totals. It is an error if that is ambiguous, or if a row of totals has further rows
     * below it.
     */
    static boolean endsWithTotals(CsvProfile profile, List<MaterializedRow> lastRows, Supplier<RowScanner> scanners) {
        int rows = lastRows.size();
        if (rows < 2) {
            return false;
        }
        for (int below = Math.min(MAX_FOOTER_ROWS, rows - 2) - 1; below > 0; below--) {
            TotalsRowDetector earlier = new TotalsRowDetector(profile, lastRows, below, scanners);
            if (earlier.label >= 0 && earlier.areSums(earlier.columnSums(), column -> true)) {
                throw earlier.refusal("is a row of totals with more rows below it", below + 1);
            }
        }
        TotalsRowDetector last = new TotalsRowDetector(profile, lastRows, 0, scanners);
        return last.label >= 0 ? last.isLabelledTotal() : last.isUnlabelledTotal();
    }

    private boolean isLabelledTotal() {
        List<ColumnSum> sums = columnSums();
        List<ColumnSum> lastOnly = sumsOf(above.subList(above.size() - 1, above.size()));
        // Before the label, a number may be an id, or a year that the row above has too.
        IntPredicate isId = column -> column < label
                && sums.get(column).hasFigure()
                && !lastOnly.get(column).figureIsSum()
                && (lastOnly.get(column).figureIsSumPlusOne()
                        || !sums.get(column).figureIsSum());
        IntPredicate isFigure = column -> sums.get(column).hasFigure()
                && !isId.test(column)
                && (column > label || !lastOnly.get(column).figureIsSum());
        boolean isPlainLabel = LABEL.matcher(row.cell(label)).matches();
        boolean isFull = columns(this::isGap).findAny().isEmpty();
        boolean hasId = isFull && columns(isId).findAny().isPresent();
        IntPredicate describes = column -> column != label
                && !sums.get(column).hasFigure()
                && !row.cell(column).isEmpty();
        if (areSums(sums, isFigure) && (isPlainLabel || rowsAbove > 1)) {
            refuseIf(hasId && isPlainLabel, "has the sums of the rows above it, but also an id");
            boolean hasOwnCells = columns(describes)
                    .anyMatch(column ->
                            !row.cell(column).equals(above.get(above.size() - 1).cell(column)));
            boolean mayBeName = !isPlainLabel && !namesFigures() && significantDigits(sums) < MIN_CONCLUSIVE_DIGITS;
            refuseIf(
                    !hasId && isFull && !BARE_LABEL.matcher(row.cell(label)).matches() && (hasOwnCells || mayBeName),
                    "has the sums of the rows above it, but is otherwise like them");
            return !hasId;
        }
        boolean isDescribed = columns(describes).findAny().isPresent();
        boolean continuesIds =
                columns(isId).anyMatch(column -> lastOnly.get(column).figureIsSumPlusOne());
        boolean isOrdinary = columns(isFigure).findAny().isEmpty()
                ? columns(column -> OutlierDetector.hasUnit(row.cell(column)))
                        .findAny()
                        .isEmpty()
                : isDescribed
                        && columns(isFigure)
                                .noneMatch(column -> sums.get(column).figureIsSum())
                        && !columns(isFigure)
                                .allMatch(column -> sums.get(column).figureIsGreatest());
        refuseIf(
                isPlainLabel
                        ? !isFull || !(hasId || isOrdinary)
                        : isBelowValues(label)
                                || (!continuesIds && (!isFull || (!isDescribed && namesFigures())) && exceedsLastRows())
                                || (!hasId && isSubtotal(isFigure)),
                "is labelled " + TextFile.show(row.cell(label))
                        + ", but its figures are not the sums of the rows above it");
        return false;
    }

    /** Whether the label continues with a measure, as in "Total sales", rather than with the rest of a name. */
    private boolean namesFigures() {
        String rest = MENTION.matcher(row.cell(label)).replaceFirst("").strip();
        return MEASURE.matcher(rest).matches()
                || Character.isLowerCase(rest.codePointAt(0))
                || profile.layout().names().stream().anyMatch(rest::equalsIgnoreCase);
    }

    /** Whether the figures are the sums of the last few rows. */
    private boolean isSubtotal(IntPredicate isFigure) {
        return IntStream.range(0, above.size() - 1)
                .anyMatch(first -> areSums(sumsOf(above.subList(first, above.size())), isFigure));
    }

    private boolean isUnlabelledTotal() {
        refuseIf(
                AVERAGE.matcher(row.cell(0)).matches() && isBelowValues(0),
                "is labelled " + TextFile.show(row.cell(0)) + ", unlike the rows above it");
        refuseIf(
                row.width() > 1
                        && isBelowValues(0)
                        && row.cell(0).contains(" ")
                        && columns(column -> column > 0 && !row.cell(column).isEmpty())
                                .findAny()
                                .isEmpty(),
                "(" + TextFile.show(row.cell(0)) + ") may be a note below the table");
        if (rowsAbove < 2 || !exceedsLastRows()) {
            return false;
        }
        List<ColumnSum> sums = columnSums();
        if (!areSums(sums, column -> true)) {
            return false;
        }
        int digits = significantDigits(sums);
        boolean manyRows = rowsAbove >= MIN_CONCLUSIVE_ROWS && digits > 0;
        boolean manyDigits = digits >= MIN_CONCLUSIVE_DIGITS;
        boolean hasGap = columns(this::isGap).findAny().isPresent();
        if (hasGap && manyRows && manyDigits) {
            return true;
        }
        refuseIf(
                hasGap ? manyRows || manyDigits : rowsAbove > MIN_CONCLUSIVE_ROWS && digits > MIN_CONCLUSIVE_DIGITS,
                "has the sums of the rows above it, and may be a row of totals");
        return false;
    }

    /** Whether the row has figures, and each is at least the sum of the last rows. A column with negative numbers tells nothing. */
    private boolean exceedsLastRows() {
        List<ColumnSum> sums = sumsOf(above);
        int[] telling = columns(column -> sums.get(column).hasFigure()
                        && !profile.columns().get(column).hasNegatives())
                .toArray();
        return telling.length == 0
                ? sums.stream().anyMatch(ColumnSum::hasFigure)
                        && columns(this::isGap).findAny().isPresent()
                : IntStream.of(telling).allMatch(column -> sums.get(column).figureIsAtLeastSum())
                        && IntStream.of(telling)
                                .anyMatch(column -> sums.get(column).figureIsGreatest());
    }

    private static int significantDigits(List<ColumnSum> sums) {
        return sums.stream().mapToInt(ColumnSum::significantDigits).sum();
    }

    private boolean areSums(List<ColumnSum> sums, IntPredicate counts) {
        List<ColumnSum> figures =
                columns(counts).mapToObj(sums::get).filter(ColumnSum::hasFigure).toList();
        return !figures.isEmpty() && figures.stream().allMatch(ColumnSum::figureIsSum);
    }

    /** Whether the row lacks what the rows above it have: any cell, or a value. */
    private boolean isGap(int column) {
        return isBelowValues(column)
                || (row.cell(column).isEmpty()
                        && above.stream().noneMatch(other -> other.cell(column).isEmpty()));
    }

    /** Whether the cell is a word in a column of numbers or dates. */
    private boolean isBelowValues(int column) {
        return !HeaderDetector.isValue(row.cell(column))
                && !MissingValues.contains(row.cell(column))
                && above.stream().allMatch(other -> HeaderDetector.isValue(other.cell(column)));
    }

    private List<ColumnSum> sumsOf(List<MaterializedRow> rows) {
        List<ColumnSum> sums =
                columns(column -> true).mapToObj(row::cell).map(ColumnSum::new).toList();
        rows.forEach(other ->
                columns(column -> true).forEach(column -> sums.get(column).add(other.cell(column))));
        return sums;
    }

    /** The sums of all the rows above; or of the last few, if those already exceed each figure. */
    private List<ColumnSum> columnSums() {
        List<ColumnSum> last = sumsOf(above);
        if (columns(column -> last.get(column).hasFigure())
                .noneMatch(column -> last.get(column).figureIsAtLeastSum()
                        || profile.columns().get(column).hasNegatives())) {
            return last;
        }
        List<ColumnSum> sums = sumsOf(List.of());
        int[] figures = columns(column -> sums.get(column).hasFigure()).toArray();
        try (RowScanner rows = scanners.get()) {
            rows.scanner()
                    .open(
                            profile.layout().dataOffset(),
                            Long.MAX_VALUE,
                            profile.layout().dataLine());
            for (int count = rows.next(ROWS_PER_SCAN); count > 0; count = rows.next(ROWS_PER_SCAN)) {
                for (int index = 0; index < count && rows.line(index) < row.line(); index++) {
                    for (int column : figures) {
                        int field = rows.field(index, column);
                        sums.get(column)
                                .add(
                                        field == RowScanner.MISSING
                                                ? ""
                                                : rows.records()
                                                        .excerpt(field, ExampleCell.MAX_BYTES)
                                                        .strip());
                    }
                }
            }
        }
        return sums;
    }

    private IntStream columns(IntPredicate test) {
        return IntStream.range(0, row.width()).filter(test);
    }

    private void refuseIf(boolean ambiguous, String problem) {
        if (ambiguous) {
            throw refusal(problem, 1);
        }
    }

    private TenonException refusal(String problem, int footerRows) {
        return profile.layout()
                .text()
                .error(
                        ErrorCode.INVALID_ARGUMENT,
                        row.line(),
                        "%s; set skip_footer = %d to leave it out, or 0 to keep it, and filter out any subtotals"
                                .formatted(problem, footerRows));
    }
}
