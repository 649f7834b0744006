package dev.tenon.catalog.layout;

import java.io.Serializable;

/** One bucket of one partition, which is given by its {@linkplain Partition#id id}. In a lookup, either may be {@link #ANY}. */
public record Tablet(int partition, int bucket) implements Serializable {
    public static final int ANY = -1;
    public static final Tablet ALL = new Tablet(ANY, ANY);

    /** The single tablet of a table without partitions or buckets. */
    public static final Tablet ONLY = new Tablet(0, 0);

    public static Tablet of(long code) {
        return new Tablet((int) (code >> Integer.SIZE), (int) code);
    }

    /** The tablet as one BIGINT, which sorts by partition and then by bucket. */
    public static long code(int partition, int bucket) {
        return (long) partition << Integer.SIZE | Integer.toUnsignedLong(bucket);
    }

    public long code() {
        return code(partition, bucket);
    }

    public boolean covers(Tablet other) {
        return (partition == ANY || partition == other.partition) && (bucket == ANY || bucket == other.bucket);
    }
}
