package dev.tenon.catalog;

import java.io.Serializable;

/**
 * The schema and name of a table or view, as spelled at its creation. Catalog lookups ignore case, but {@code equals} does
 * not.
 */
public record QualifiedName(String schema, String name) implements Serializable {
    @Override
    public String toString() {
        return schema.equalsIgnoreCase(Catalog.DEFAULT_SCHEMA) ? name : schema + "." + name;
    }
}
