package dev.tenon.sql.tree;

/** One item of an ORDER BY. */
public record SortItem(Term term, boolean descending, boolean nullsFirst) {}
