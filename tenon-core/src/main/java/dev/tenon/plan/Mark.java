package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.io.Serializable;

/**
 * The boolean column of a mark join: the three-valued OR of {@code test} over a left row's matches, and so false when
 * it has none. {@code EXISTS} tests TRUE; {@code a IN (SELECT b ...)} tests {@code a = b}.
 */
public record Mark(Column column, Expression test) implements Serializable {}
