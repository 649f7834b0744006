package dev.tenon.format.csv;

import dev.tenon.format.text.NumberShape;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Compares one cell of a possible totals row, its figure, with the sum and the maximum of the numbers above it. It does
 * so for each decimal separator under which the figure is a number.
 */
final class ColumnSum {
    /** A sum that a writer computed in doubles is accurate to this many digits. */
    private static final MathContext DOUBLE_SUM = new MathContext(12);

    private static final int DOUBLE_DIGITS = 15;

    private final List<RunningSum> sums = new ArrayList<>();

    private static final class RunningSum {
        final char point;
        final BigDecimal figure;
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal greatest = BigDecimal.ZERO;
        long addends;

        RunningSum(char point, BigDecimal figure) {
            this.point = point;
            this.figure = figure;
        }
    }

    ColumnSum(String cell) {
        for (char point : new char[] {'.', ','}) {
            NumberShape.parse(cell, point).ifPresent(figure -> sums.add(new RunningSum(point, figure)));
        }
    }

    /** Whether the cell is a number. */
    boolean hasFigure() {
        return !sums.isEmpty();
    }

    void add(String cell) {
        for (RunningSum total : sums) {
            NumberShape.parse(cell, total.point).ifPresent(number -> {
                total.sum = total.sum.add(number);
                total.greatest = total.greatest.max(number.abs());
                total.addends += Math.abs(number.signum());
            });
        }
    }

    boolean figureIsSum() {
        return holds((figure, sum) -> figure.compareTo(sum) == 0
                || (figure.scale() > 0
                        && Math.max(figure.precision(), sum.precision()) >= DOUBLE_DIGITS
                        && figure.round(DOUBLE_SUM).compareTo(sum.round(DOUBLE_SUM)) == 0));
    }

    boolean figureIsAtLeastSum() {
        return figureIsSum() || holds((figure, sum) -> figure.compareTo(sum) > 0);
    }

    boolean figureIsSumPlusOne() {
        return holds((figure, sum) -> figure.compareTo(sum.add(BigDecimal.ONE)) == 0);
    }

    boolean figureIsGreatest() {
        return sums.stream().allMatch(total -> total.figure.abs().compareTo(total.greatest) > 0);
    }

    /**
     * The significant digits of the figure, each of which makes a coincidence less likely. Those of 0 + 5 = 5 and 10 +
     * 20 = 30 do not count.
     */
    int significantDigits() {
        return sums.stream()
                .filter(total -> total.addends > 2 || (total.addends == 2 && !isProgression(total)))
                .mapToInt(total -> total.figure.stripTrailingZeros().precision())
                .max()
                .orElse(0);
    }

    private static boolean isProgression(RunningSum total) {
        return total.greatest.multiply(BigDecimal.valueOf(3)).compareTo(total.sum.add(total.sum)) == 0;
    }

    private boolean holds(BiPredicate<BigDecimal, BigDecimal> ofFigureAndSum) {
        return sums.stream().anyMatch(total -> ofFigureAndSum.test(total.figure, total.sum));
    }
}
