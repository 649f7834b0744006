package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;

/** One key of a sort order. */
public record SortKey(Column column, boolean descending, boolean nullsFirst) implements Serializable {}
