package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What CREATE TABLE says besides its columns. */
public record TableClauses(
        List<Key> keys,
        @Nullable PartitionBy partitionBy,
        @Nullable DistributedBy distributedBy,
        List<Property> properties,
        String comment) {
    public enum KeyKind {
        PRIMARY,
        DUPLICATE,
        UNIQUE,
        PLAIN
    }

    public record Key(KeyKind kind, @Nullable Name name, List<Name> columns) {}

    public record PartitionBy(boolean list, List<Name> columns, List<PartitionValues> partitions) {}

    /** It has an {@code upper} bound and perhaps a {@code lower} one, or else {@code keys}. */
    public record PartitionValues(
            Name name,
            @Nullable List<SqlExpression> lower,
            @Nullable List<SqlExpression> upper,
            List<List<SqlExpression>> keys,
            List<Property> properties) {}

    /** No {@code columns} means RANDOM. */
    public record DistributedBy(
            List<Name> columns, @Nullable SqlExpression buckets, Position position) {}

    public record Property(Name key, String value) {}
}
