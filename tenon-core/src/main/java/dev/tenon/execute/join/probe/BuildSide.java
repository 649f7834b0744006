package dev.tenon.execute.join.probe;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Materialized build rows with their index: the whole build side of a join, or one block of it. Shared by threads,
 * which change only the match flags.
 *
 * @param rows has at least one value in each vector even when it has no rows, so that NULLs can be gathered from it
 * @param nullPatterns for a join with null-aware keys
 */
public record BuildSide(
        Batch rows,
        JoinIndex index,
        MatchFlags matched,
        @Nullable NullPatterns nullPatterns) {}
