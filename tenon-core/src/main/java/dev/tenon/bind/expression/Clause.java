package dev.tenon.bind.expression;

/**
 * The clause in which an expression appears. It decides whether aggregates and window functions are allowed, and how
 * names resolve.
 */
public enum Clause {
    FROM("FROM"),
    TABLE_FUNCTION("the arguments of a table function"),
    OPTION("an option"),
    ON("ON"),
    VALUES("VALUES"),
    SET("SET"),
    DEFINITION("the definition of a table"),
    WHERE("WHERE"),
    GROUP_BY("GROUP BY"),
    AGGREGATE_ARGUMENT("the arguments of an aggregate"),
    HAVING("HAVING"),
    WINDOW("a window function"),
    FRAME("a frame's offset"),
    SELECT("SELECT"),
    QUALIFY("QUALIFY"),
    ORDER_BY("ORDER BY"),
    LIMIT("LIMIT"),
    OFFSET("OFFSET");

    private final String label;

    Clause(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Whether the clause is evaluated after aggregation, and so may contain aggregates. */
    boolean followsGrouping() {
        return this == HAVING || this == WINDOW || allowsWindows();
    }

    boolean allowsUnnest() {
        return this == SELECT || this == GROUP_BY || this == ORDER_BY;
    }

    boolean allowsWindows() {
        return this == SELECT || this == QUALIFY || this == ORDER_BY;
    }

    /** Whether a select-list alias takes precedence over a column of an enclosing query. */
    boolean prefersAliasToOuterColumn() {
        return this == GROUP_BY || this == HAVING || this == QUALIFY || this == ORDER_BY;
    }
}
