package dev.tenon.sql.tree;

import java.util.List;

/** A query with the places of its parts, so that its text can be edited. */
public record ParsedQuery(String text, Query query, SourceSpans spans, List<Hint> hints) {}
