package dev.tenon.sql;

/** One item of an ORDER BY. */
public record SortItem(Term term, boolean descending, boolean nullsFirst) {}
