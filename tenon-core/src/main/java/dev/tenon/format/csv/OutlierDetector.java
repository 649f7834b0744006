package dev.tenon.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.DateScanner;
import dev.tenon.format.text.NumberShape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the outlier cell that turns a column of mostly numbers or dates into text, for the warning. The candidate
 * formats are numbered: first the date patterns, then numbers with a decimal point, then with a comma. The first cells
 * of each block vote on them.
 */
final class OutlierDetector {
    private static final int VOTES_PER_BLOCK = 48;
    private static final Pattern WITH_UNIT =
            Pattern.compile("[-+]?\\d[\\d.,]{0,30}(\\h\\p{L}{1,5}|\\h?(?:%|°.?|k?g|[cmk]m))");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final List<DatePattern> patterns;
    private final int[] votes;
    private final @Nullable ExampleCell[] firstMismatches;
    private int voters;
    private boolean mostlyNumbers;

    /** A bit for each number of digits with which a cell starts; all bits if one starts with a sign or a currency. */
    private long widths;

    /** The unit that follows a number in every voter; empty if there is no such unit. */
    private String unit = "";

    OutlierDetector(List<DatePattern> patterns) {
        this.patterns = patterns;
        this.votes = new int[patterns.size() + 2];
        this.firstMismatches = new ExampleCell[votes.length];
    }

    boolean wantsVotes() {
        return voters < VOTES_PER_BLOCK;
    }

    /** Whether the cells matter even when the column is known to be text. */
    boolean wantsCells() {
        return wantsVotes() || (mostlyNumbers && sortsAsNumbers());
    }

    static boolean hasUnit(String cell) {
        return WITH_UNIT.matcher(cell).matches();
    }

    void measure(byte[] data, int start, int end) {
        int digits = 0;
        while (start + digits < end && isDigit(data[start + digits])) {
            digits++;
        }
        boolean isSigned = digits == 0 && data[start] < '0' && isDigit(data[end - 1]);
        widths |= isSigned ? -1 : digits == 0 ? 0 : 1L << digits;
    }

    /** Whether the numbers have the same order as text. */
    boolean sortsAsNumbers() {
        return Long.bitCount(widths) <= 1;
    }

    /** Whether most cells are dates that start with the year, or numbers, and have the same order as text. */
    boolean sortsAsValues() {
        return mostlyDates() ? patterns.get(bestCandidate()).equals(DatePattern.ISO) : sortsAsNumbers();
    }

    void vote(byte[] data, int start, int end, DateScanner dates) {
        for (int candidate = 0; candidate < votes.length; candidate++) {
            boolean fits = candidate < patterns.size()
                    ? dates.match(patterns.get(candidate), data, start, end) != DateScanner.NO_MATCH
                    : isNumber(candidate == patterns.size() ? '.' : ',', data, start, end);
            votes[candidate] += fits ? 1 : 0;
        }
        if (voters == 0 || !unit.isEmpty()) {
            Matcher cell =
                    WITH_UNIT.matcher(new String(data, start, Math.min(end - start, ExampleCell.MAX_BYTES), UTF_8));
            agreeOn(cell.matches() ? cell.group(1) : "");
        }
        voters++;
        mostlyNumbers = hasUnit() || (!mostlyDates() && 2 * votes[bestCandidate()] >= voters);
    }

    /** Records the cell that eliminated the candidates whose bits are set. */
    void ruledOut(int candidates, ExampleCell cell) {
        Arrays.setAll(
                firstMismatches, candidate -> (candidates >> candidate & 1) != 0 ? cell : firstMismatches[candidate]);
    }

    /** Merges later rows. The bits of {@code open} are the candidates that no earlier cell eliminated. */
    void add(OutlierDetector later, int open, long lineShift) {
        for (int candidate = 0; candidate < votes.length; candidate++) {
            ExampleCell mismatch = later.firstMismatches[candidate];
            votes[candidate] += later.votes[candidate];
            if (mismatch != null && (open >> candidate & 1) != 0) {
                firstMismatches[candidate] = mismatch.shifted(lineShift);
            }
        }
        if (later.voters > 0) {
            agreeOn(later.unit);
        }
        voters += later.voters;
        widths |= later.widths;
    }

    boolean hasUnit() {
        return voters > 1 && !unit.isEmpty();
    }

    boolean mostlyDates() {
        return bestCandidate() < patterns.size() && votes[bestCandidate()] > 0;
    }

    /**
     * The first cell that does not fit a candidate which two cells in three allow. Digits with a leading zero are no
     * outlier, but a sign of ids.
     */
    Optional<ExampleCell> firstOutlier() {
        return Optional.ofNullable(firstMismatches[bestCandidate()])
                .filter(cell -> 3L * votes[bestCandidate()] >= 2L * voters
                        && (mostlyDates() || !DIGITS.matcher(cell.value()).matches()));
    }

    private int bestCandidate() {
        return IntStream.range(0, votes.length).reduce(0, (best, next) -> votes[next] > votes[best] ? next : best);
    }

    private void agreeOn(String found) {
        unit = voters == 0 || unit.equals(found) ? found : "";
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isNumber(char point, byte[] data, int start, int end) {
        NumberShape shape = new NumberShape(point);
        shape.add(data, start, end);
        return shape.isPossible();
    }
}
