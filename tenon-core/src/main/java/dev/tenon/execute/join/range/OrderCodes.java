package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.sort.KeyColumns;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.List;

/**
 * An order-preserving encoding of a build column as longs, so that sorted indexes are independent of types. No value has
 * the code {@link #BEFORE_ALL}.
 */
public sealed interface OrderCodes {
    long BEFORE_ALL = Long.MIN_VALUE;

    static OrderCodes of(Column column, boolean descending, IndexInput input) {
        input.memory().grow((long) Long.BYTES * input.size());
        long[] codes = new long[input.size()];
        long inversion = descending ? -1 : 0;
        Vector values = input.column(column);
        if (Keys.canonical(column.type(), values, Scratch.HEAP) instanceof LongVector longs
                && Direct.encode(longs, inversion, codes)) {
            return new Direct(column.type(), inversion, codes);
        }
        return Ranks.of(new SortKey(column, descending, false), values, codes, input);
    }

    /** The code of each build row; {@link #BEFORE_ALL} for a NULL. */
    long[] codes();

    /**
     * For each value, a cut such that the build rows with a greater code are those that do not come before the value or,
     * with {@code pastEqual}, come after it. The cut of a NULL is arbitrary.
     */
    long[] cuts(Vector values, boolean pastEqual, Scratch scratch);

    /** The values themselves, for a column whose canonical values are longs. */
    record Direct(Type type, long inversion, long[] codes) implements OrderCodes {
        /** Returns false if a value would get the reserved code. */
        static boolean encode(LongVector vector, long inversion, long[] codes) {
            long[] values = vector.values();
            for (int row = 0; row < codes.length; row++) {
                codes[row] = values[row] ^ inversion;
                if (codes[row] == BEFORE_ALL && !vector.isNull(row)) {
                    return false;
                }
            }
            Nulls.replace(codes, vector.nulls(), codes.length, BEFORE_ALL);
            return true;
        }

        @Override
        public long[] cuts(Vector vector, boolean pastEqual, Scratch scratch) {
            Vector canonical = Keys.canonical(type, vector, scratch);
            long[] values = canonical instanceof WideVector wide ? wide.low() : ((LongVector) canonical).values();
            long[] cuts = scratch.longs(vector.size());
            long step = pastEqual ? 0 : 1;
            for (int row = 0; row < vector.size(); row++) {
                long code = values[row] ^ inversion;
                cuts[row] = code == BEFORE_ALL ? code : code - step;
            }
            for (int row = 0; canonical instanceof WideVector wide && row < vector.size(); row++) {
                if (!Int128.fitsLong(wide.high()[row], values[row])) {
                    cuts[row] = (wide.high()[row] ^ inversion) < 0 ? BEFORE_ALL : Long.MAX_VALUE;
                }
            }
            return cuts;
        }
    }

    /** Each row's position in the sorted column, for strings and wide numbers. */
    record Ranks(SortKeys key, KeyColumns sorted, int present, long[] codes) implements OrderCodes {
        static Ranks of(SortKey sortKey, Vector values, long[] codes, IndexInput input) {
            SortKeys key = SortKeys.of(List.of(sortKey), List.of(sortKey.column()));
            Batch rows = Batch.of(codes.length, List.of(values));
            int[] order = key.in(rows, Scratch.HEAP).order(input.memory(), input.scheduler(), input.parallel());
            int present = codes.length - Nulls.count(values.nulls(), codes.length);
            for (int rank = 0; rank < order.length; rank++) {
                codes[order[rank]] = rank < present ? rank : BEFORE_ALL;
            }
            // The sorted copy, less the order.
            input.memory().grow((long) Long.BYTES * codes.length);
            return new Ranks(key, key.in(rows.select(order, present, Scratch.HEAP), Scratch.HEAP), present, codes);
        }

        @Override
        public long[] cuts(Vector values, boolean pastEqual, Scratch scratch) {
            KeyColumns wanted = key.in(Batch.of(values.size(), List.of(values)), scratch);
            long[] cuts = scratch.longs(values.size());
            for (int row = 0; row < values.size(); row++) {
                cuts[row] = sorted.search(0, present, wanted, row, pastEqual) - 1L;
            }
            return cuts;
        }
    }
}
