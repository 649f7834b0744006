package dev.tenon.execute.join.hash;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinKey;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Equality;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of a hash join, with its values on the build side.
 *
 * @param values canonical
 * @param range of the values, if this type's are always longs
 */
public record BuildKey(
        Type type,
        int probePosition,
        boolean matchesNull,
        Vector values,
        @Nullable LongRange range) {
    public static BuildKey of(JoinKey key, List<Column> probeLayout, Vector buildColumn) {
        Type type = key.build().type();
        Vector values = Keys.canonical(type, buildColumn, Scratch.HEAP);
        boolean longs = Keys.canonicalType(type).storage() == Storage.LONG;
        return new BuildKey(
                type,
                Layouts.position(key.probe(), probeLayout),
                key.nulls() == JoinKey.NullRule.MATCHES_NULL,
                values,
                longs ? LongRange.of((LongVector) values) : null);
    }

    /** Flags the pairs of rows whose keys are equal. {@code probe} has the canonical values of each key. */
    static boolean[] equal(
            List<BuildKey> keys, List<Vector> probe, int[] probeRows, int[] buildRows, int count, Scratch scratch) {
        boolean[] equal = scratch.booleans(count, true);
        for (int index = 0; index < keys.size(); index++) {
            Equality.clearUnequal(
                    probe.get(index).gather(probeRows, count, scratch),
                    keys.get(index).values().gather(buildRows, count, scratch),
                    equal,
                    scratch);
        }
        return equal;
    }

    BuildKey probedAt(int position) {
        return new BuildKey(type, position, matchesNull, values, range);
    }

    Vector probeValues(Batch probe, Scratch scratch) {
        return Keys.canonical(type, probe.column(probePosition), scratch);
    }
}
