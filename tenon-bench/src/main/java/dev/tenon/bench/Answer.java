package dev.tenon.bench;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fully fetched result. Integers, decimals, strings and dates must agree exactly, and floats within a tolerance. */
record Answer(List<String> columns, List<List<@Nullable Object>> rows) {
    /** Far above the rounding that another order of summation causes, far below the effect of a wrong row. */
    private static final double RELATIVE_FLOAT_TOLERANCE = 1e-11;

    private static final Comparator<Object> VALUE_ORDER = Comparator.nullsLast(Answer::compareValues);

    static Answer read(ResultSet result) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            columns.add(result.getMetaData().getColumnLabel(column));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            for (int column = 1; column <= columns.size(); column++) {
                row.add(result.getObject(column));
            }
            rows.add(row);
        }
        return new Answer(columns, rows);
    }

    /**
     * Describes the first difference from the expected answer. Both must hold the same rows, and list the values of
     * the sort columns in the same sequence; rows that tie on those may come in any order.
     */
    Optional<String> differenceFrom(Answer expected, Predicate<String> isSortColumn) {
        if (!hasShapeOf(expected)) {
            return Optional.of(shape() + ", expected " + expected.shape());
        }
        return sorted().firstDifference(expected.sorted(), column -> true)
                .or(() -> firstDifference(expected, isSortColumn).map(difference -> "out of order: " + difference));
    }

    boolean hasShapeOf(Answer other) {
        return columns.size() == other.columns.size() && rows.size() == other.rows.size();
    }

    static boolean rowsAgree(List<@Nullable Object> actual, List<@Nullable Object> expected) {
        return IntStream.range(0, expected.size()).allMatch(column -> agree(actual.get(column), expected.get(column)));
    }

    private String shape() {
        return rows.size() + " rows of " + columns.size() + " columns";
    }

    private Optional<String> firstDifference(Answer expected, Predicate<String> isCompared) {
        int[] compared = IntStream.range(0, columns.size())
                .filter(column -> isCompared.test(expected.columns.get(column)))
                .toArray();
        for (int row = 0; row < rows.size(); row++) {
            for (int column : compared) {
                if (!agree(rows.get(row).get(column), expected.rows.get(row).get(column))) {
                    return Optional.of(rows.get(row) + ", expected " + expected.rows.get(row));
                }
            }
        }
        return Optional.empty();
    }

    private Answer sorted() {
        return new Answer(columns, rows.stream().sorted(Answer::compareRows).toList());
    }

    private static int compareRows(List<@Nullable Object> left, List<@Nullable Object> right) {
        int order = 0;
        for (int column = 0; column < left.size() && order == 0; column++) {
            order = VALUE_ORDER.compare(left.get(column), right.get(column));
        }
        return order;
    }

    private static boolean agree(@Nullable Object actual, @Nullable Object expected) {
        if (actual instanceof Double found && expected instanceof Double wanted) {
            return found.equals(wanted) || Math.abs(found - wanted) <= RELATIVE_FLOAT_TOLERANCE * Math.abs(wanted);
        }
        return VALUE_ORDER.compare(actual, expected) == 0;
    }

    /** Compares by value, because drivers choose different classes for one SQL type. */
    private static int compareValues(Object left, Object right) {
        if (left instanceof Double first && right instanceof Double second) {
            return first.compareTo(second);
        }
        if (left instanceof Number && right instanceof Number) {
            return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
        }
        return left.toString().compareTo(right.toString());
    }
}
