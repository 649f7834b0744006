package dev.tenon.type;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/** A parameter that is a struct. Its names are all empty if it stands for {@code ROW(...)} or a {@code java.sql.Struct}. */
public record RowValue(List<String> names, List<?> fields) implements Serializable {
    public RowValue(List<?> fields) {
        this(Collections.nCopies(fields.size(), ""), fields);
    }
}
