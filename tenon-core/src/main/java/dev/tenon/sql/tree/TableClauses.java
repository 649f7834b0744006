package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses of a CREATE TABLE besides its columns: keys, partitions, buckets, properties and comment. */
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

    /**
     * One partition. A RANGE partition has an {@code upper} and optionally a {@code lower} bound; a LIST partition has
     * {@code keys}.
     */
    public record PartitionValues(
            Name name,
            @Nullable List<SqlExpression> lower,
            @Nullable List<SqlExpression> upper,
            List<List<SqlExpression>> keys,
            List<Property> properties) {}

    /** DISTRIBUTED BY HASH, or RANDOM if {@code columns} is empty. */
    public record DistributedBy(
            List<Name> columns, @Nullable SqlExpression buckets, Position position) {}

    public record Property(Name key, String value) {}
}
