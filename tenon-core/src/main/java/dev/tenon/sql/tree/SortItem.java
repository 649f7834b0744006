package dev.tenon.sql.tree;

/** One item of an ORDER BY. */
public record SortItem(SqlExpression term, boolean descending, boolean nullsFirst) {}
