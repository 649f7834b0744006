package dev.tenon.type;

import java.io.Serializable;

/** A named column of a table or a result. */
public record Field(String name, Type type, boolean nullable) implements Serializable {
    public Field(String name, Type type) {
        this(name, type, true);
    }
}
