package dev.tenon.sql.tree;

import org.jspecify.annotations.Nullable;

/** A table function argument, a COPY or ATTACH option, or a struct entry. Only the first kind may have no name. */
public record Argument(@Nullable Name name, SqlExpression value) {}
