package dev.tenon.differential;

import java.util.List;
import java.util.function.Predicate;

/**
 * Random conditions over given columns. None can raise an error, so the order of evaluation does not matter. Every list
 * of columns must hold a {@linkplain Column#isNumericKey() numeric key}.
 */
record Conditions(Dice dice, Size size) {
    private static final String COMPARISONS = "=|<>|<|<=|>|>=";

    record Pair(Column left, Column right) {
        String compared(String operator) {
            return left.sql() + " " + operator + " " + right.sql();
        }
    }

    /** Relates two inputs. Unless the tables are tiny, one conjunct is a selective equality. */
    String link(List<Column> left, List<Column> right) {
        String first = size == Size.TINY && dice.percent(35) ? anyLink(left, right) : equality(left, right);
        StringBuilder condition = new StringBuilder(first);
        while (dice.percent(30)) {
            condition.append(" AND ").append(anyLink(left, right));
        }
        return condition.toString();
    }

    /** A band, an overlap of intervals or an OR of equalities: selective, but with no equality that must hold. */
    String keylessLink(List<Column> left, List<Column> right) {
        String one = numericKey(left).sql();
        String other = numericKey(right).sql();
        String link = switch (dice.between(0, 3)) {
            case 0 -> one + " BETWEEN " + other + " - 1 AND " + other + dice.oneOf("| + 1");
            case 1 ->
                one + dice.oneOf(" < | <= ") + other + " + 2 AND " + other + dice.oneOf(" < | <= ") + one + " + 1";
            default -> "(" + String.join(" OR ", dice.several(2, 3, () -> equality(left, right))) + ")";
        };
        return dice.percent(30) ? link + " AND " + anyLink(left, right) : link;
    }

    /** The nearest row is sought by a unique column, so that no tie leaves the answer open. */
    String asOfLink(List<Column> left, List<Column> right, Column unique) {
        String nearest = new Pair(numericKey(left), unique).compared(dice.oneOf("<|<=|>|>="));
        return dice.percent(70) ? pair(left, right, column -> true).compared("=") + " AND " + nearest : nearest;
    }

    private String equality(List<Column> left, List<Column> right) {
        Pair pair = keyPair(left, right);
        String shift = pair.left().family() == Family.NUMBER && dice.percent(15) ? " + 1" : "";
        return (dice.percent(50) ? pair : new Pair(pair.right(), pair.left())).compared("=") + shift;
    }

    private String anyLink(List<Column> left, List<Column> right) {
        Pair pair = pair(left, right, column -> true);
        return switch (dice.between(0, 11)) {
            case 0, 1, 2 -> pair.compared("=");
            case 3 -> pair.compared(dice.oneOf("IS NOT DISTINCT FROM|IS NOT DISTINCT FROM|IS DISTINCT FROM"));
            case 4, 5, 6 -> pair.compared(comparison());
            case 7 -> withDefault(pair.left()) + " = " + withDefault(pair.right());
            case 8 -> "(" + anyLink(left, right) + " OR " + anyLink(left, right) + ")";
            case 9 -> filter(left);
            case 10 -> filter(right);
            default -> "(" + pair.compared("=") + ") IS NOT " + dice.oneOf("FALSE|TRUE");
        };
    }

    /** A condition on one input; some reject its NULL padding and some do not. */
    String filter(List<Column> columns) {
        Column column = dice.pick(columns);
        String literal = column.family().literal(dice);
        return switch (dice.between(0, 11)) {
            case 0 -> column.sql() + " IS NULL";
            case 1 -> column.sql() + " IS NOT NULL";
            case 2 -> withDefault(column) + " " + comparison() + " " + literal;
            case 3 -> "(" + filter(columns) + " OR " + filter(columns) + ")";
            case 4 -> "NOT (" + filter(columns) + dice.oneOf(" AND | OR ") + filter(columns) + ")";
            case 5 ->
                column.sql() + dice.oneOf(" IN (| NOT IN (") + literal + ", "
                        + column.family().literal(dice) + dice.oneOf("|||, NULL") + ")";
            case 6 -> pair(columns, columns, any -> true).compared(comparison());
            case 7 -> dice.oneOf("TRUE|TRUE|1 = 1|1 = 0|CAST(NULL AS BOOLEAN)");
            case 8 -> column.sql() + " IS DISTINCT FROM " + literal;
            default -> column.sql() + " " + dice.oneOf(COMPARISONS + "|<>|>|>=") + " " + literal;
        };
    }

    String comparison() {
        return dice.oneOf(COMPARISONS);
    }

    String withDefault(Column column) {
        return "COALESCE(" + column.sql() + ", " + column.family().literal(dice) + ")";
    }

    /** Two columns whose equality keeps a join small. */
    Pair keyPair(List<Column> left, List<Column> right) {
        return pair(left, right, column -> size == Size.TINY || column.selective());
    }

    Column numericKey(List<Column> columns) {
        return dice.pick(columns.stream().filter(Column::isNumericKey).toList());
    }

    private Pair pair(List<Column> left, List<Column> right, Predicate<Column> eligible) {
        return dice.pick(left.stream()
                .filter(eligible)
                .flatMap(first -> right.stream()
                        .filter(eligible)
                        .filter(second -> second.family() == first.family())
                        .map(second -> new Pair(first, second)))
                .toList());
    }
}
