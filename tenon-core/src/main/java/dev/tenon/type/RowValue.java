package dev.tenon.type;

import java.util.List;

/** A parameter that is a struct without names, as {@code ROW(...)} is in SQL and {@code java.sql.Struct} in JDBC. */
public record RowValue(List<?> fields) {}
