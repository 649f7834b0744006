package dev.tenon.catalog;

import java.io.Serializable;

/** The full name of a table or view, spelled as it was created. Looking it up ignores case. */
public record QualifiedName(String schema, String name) implements Serializable {
    @Override
    public String toString() {
        return schema.equalsIgnoreCase(Catalog.DEFAULT_SCHEMA) ? name : schema + "." + name;
    }
}
