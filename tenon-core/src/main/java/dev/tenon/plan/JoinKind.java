package dev.tenon.plan;

import java.util.Optional;

/** The join type: which rows a join returns for the pairs that match, and for the rows that do not. */
public enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Each left row that has a match, once. */
    LEFT_SEMI,
    /** Each left row that has no match. */
    LEFT_ANTI,
    RIGHT_SEMI,
    RIGHT_ANTI,
    /** Each left row once, with a {@link Mark}. */
    MARK,
    /** A left join in which a second match is an error: a scalar subquery. */
    SINGLE;

    public boolean outputsLeft() {
        return this != RIGHT_SEMI && this != RIGHT_ANTI;
    }

    public boolean outputsRight() {
        return this != LEFT_SEMI && this != LEFT_ANTI && this != MARK;
    }

    /** Whether it returns the matching pairs, and does not just ask whether a row has a match. */
    public boolean outputsPairs() {
        return outputsLeft() && outputsRight();
    }

    /** Whether a left row without a match is in the result. */
    public boolean keepsUnmatchedLeft() {
        return this == LEFT || this == FULL || this == LEFT_ANTI || this == MARK || this == SINGLE;
    }

    public boolean keepsUnmatchedRight() {
        return this == RIGHT || this == FULL || this == RIGHT_ANTI;
    }

    /** Whether some rows have NULLs in place of a left row. */
    public boolean padsLeft() {
        return this == RIGHT || this == FULL;
    }

    public boolean padsRight() {
        return this == LEFT || this == FULL || this == SINGLE;
    }

    /** Whether every row of one side, or of both, is in the result. */
    public boolean keepsAllRowsOfOneSide() {
        return padsLeft() || padsRight() || this == MARK;
    }

    /** The kind that gives the same rows with the inputs swapped, if there is one. */
    public Optional<JoinKind> mirrored() {
        return switch (this) {
            case INNER, FULL -> Optional.of(this);
            case LEFT -> Optional.of(RIGHT);
            case RIGHT -> Optional.of(LEFT);
            case LEFT_SEMI -> Optional.of(RIGHT_SEMI);
            case LEFT_ANTI -> Optional.of(RIGHT_ANTI);
            case RIGHT_SEMI -> Optional.of(LEFT_SEMI);
            case RIGHT_ANTI -> Optional.of(LEFT_ANTI);
            case MARK, SINGLE -> Optional.empty();
        };
    }

    /** Whether some right rows can be returned only after the last left row has been seen. */
    public boolean defersRightRows() {
        return !outputsLeft() || keepsUnmatchedRight();
    }
}
