package dev.tenon.sql.tree;

import java.util.List;

/** A query with the source span of each node, so that the advisor can edit its text. */
public record ParsedQuery(String text, Query query, SourceSpans spans, List<Hint> hints) {}
