package dev.tenon.function;

import dev.tenon.type.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The ranking window functions, which depend only on a row's position in its partition. */
public enum RankingFunction {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    /** The only one with an argument: the number of buckets, a BIGINT. */
    NTILE;

    public static Optional<RankingFunction> named(String name) {
        return Stream.of(values())
                .filter(function -> function.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Type resultType() {
        return this == PERCENT_RANK || this == CUME_DIST ? Type.DOUBLE : Type.BIGINT;
    }
}
