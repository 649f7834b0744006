package dev.tenon.sql.tree;

import org.jspecify.annotations.Nullable;

/** An argument of a table function, an option of COPY or an entry of a struct. Only the first may lack a name. */
public record Argument(@Nullable Name name, SqlExpression value) {}
