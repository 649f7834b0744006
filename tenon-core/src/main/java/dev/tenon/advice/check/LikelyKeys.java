package dev.tenon.advice.check;

import dev.tenon.advice.analysis.TableReference;
import dev.tenon.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Guesses the join columns of two tables from their names and types. */
final class LikelyKeys {
    private LikelyKeys() {}

    record Pair(TableReference left, int leftField, TableReference right, int rightField) {
        String sql() {
            return left.sql(name(left, leftField)) + " = " + right.sql(name(right, rightField));
        }
    }

    /** The candidate column pairs, most likely first. */
    static List<Pair> between(TableReference left, TableReference right) {
        return IntStream.range(0, left.source().fields().size())
                .boxed()
                .flatMap(one -> IntStream.range(0, right.source().fields().size())
                        .mapToObj(other -> new Pair(left, one, right, other)))
                .filter(pair -> likelihood(pair) > 0)
                .sorted(Comparator.comparingInt(LikelyKeys::likelihood).reversed())
                .toList();
    }

    private static int likelihood(Pair pair) {
        Type oneType = pair.left().source().fields().get(pair.leftField()).type();
        Type otherType = pair.right().source().fields().get(pair.rightField()).type();
        String one = name(pair.left(), pair.leftField()).toLowerCase(Locale.ROOT);
        String other = name(pair.right(), pair.rightField()).toLowerCase(Locale.ROOT);
        if (oneType.isFloatingPoint()
                || (!oneType.equals(otherType) && !(oneType.isInteger() && otherType.isInteger()))) {
            return 0;
        }
        if (refersTo(one, pair.right(), other) || refersTo(other, pair.left(), one)) {
            return 4;
        }
        boolean keyLike = one.matches(".+(id|key|code|sk)");
        if (one.equals(other)) {
            return keyLike ? 3 : 1;
        }
        // As in o_custkey and c_custkey.
        return keyLike && one.replaceFirst("^[a-z]{1,2}_", "").equals(other.replaceFirst("^[a-z]{1,2}_", "")) ? 2 : 0;
    }

    /**
     * Whether a column name looks like a foreign key to the table, as {@code customer_id} does to {@code customers.id}.
     */
    private static boolean refersTo(String name, TableReference table, String key) {
        String stem = name.replaceFirst("_?id$", "");
        return key.equals("id")
                && !stem.isEmpty()
                && table.source()
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst(".*/", "")
                        .startsWith(stem.replaceFirst("y$", ""));
    }

    private static String name(TableReference table, int field) {
        return table.source().fields().get(field).name();
    }
}
