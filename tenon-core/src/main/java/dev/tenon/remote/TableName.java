package dev.tenon.remote;

/** A table or view, as its server spells it. */
record TableName(String schema, String name, boolean isView) {
    String sql(RemoteDialect dialect) {
        return dialect.quoted(schema) + "." + dialect.quoted(name);
    }
}
