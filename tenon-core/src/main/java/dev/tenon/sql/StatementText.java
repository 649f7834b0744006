package dev.tenon.sql;

import dev.tenon.error.Position;

/** One statement of a script, without its semicolon, and where in the script it starts. */
public record StatementText(String sql, Position start) {}
