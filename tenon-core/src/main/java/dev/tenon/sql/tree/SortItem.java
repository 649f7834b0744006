package dev.tenon.sql.tree;

/** One item of an ORDER BY. */
public record SortItem(SqlExpression expression, boolean descending, boolean nullsFirst) {}
