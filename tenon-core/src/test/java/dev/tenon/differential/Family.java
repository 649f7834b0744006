package dev.tenon.differential;

/** Types that can be compared with each other. */
enum Family {
    NUMBER("-1|0|0|1|2|0.5|1009"),
    TEXT("''|'k1'|'k4'|'l'"),
    TIME("DATE '2020-01-02'|DATE '2020-01-04'|DATE '2021-06-01'"),
    BOOLEAN("TRUE|FALSE");

    private final String literals;

    Family(String literals) {
        this.literals = literals;
    }

    /** A constant among, or near, the values that the tables hold. */
    String literal(Dice dice) {
        return dice.oneOf(literals);
    }
}
