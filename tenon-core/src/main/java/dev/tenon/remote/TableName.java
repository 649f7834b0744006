package dev.tenon.remote;

import java.io.Serializable;

/** A table or view, as its server spells it. */
record TableName(String schema, String name, boolean isView) implements Serializable {
    String sql(Dialect dialect) {
        return dialect.quoted(schema) + "." + dialect.quoted(name);
    }
}
