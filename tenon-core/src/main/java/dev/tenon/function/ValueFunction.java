package dev.tenon.function;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The value window functions, which return a value from another row. */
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

    /** Whether the function reads the window frame. LAG and LEAD read the whole partition. */
    public boolean usesFrame() {
        return this != LAG && this != LEAD;
    }
}
