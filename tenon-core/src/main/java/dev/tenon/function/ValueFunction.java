package dev.tenon.function;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The window functions that give the value of another row. */
public enum ValueFunction {
    /** Its arguments are the value, a BIGINT distance, and a default of the value's type. */
    LAG,
    /** Its arguments are those of {@link #LAG}. */
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    /** Its arguments are the value and a BIGINT position, counted from 1. */
    NTH_VALUE;

    public static Optional<ValueFunction> named(String name) {
        return Stream.of(values())
                .filter(function -> function.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether it looks in the frame. The others look in the whole partition. */
    public boolean usesFrame() {
        return this != LAG && this != LEAD;
    }
}
