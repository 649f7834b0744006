package dev.tenon.differential;

/**
 * A column that a generated query can name.
 *
 * @param selective whether few rows of a large table share a value, so that an equality on it keeps a join small
 */
record Column(String sql, Family family, boolean selective) {
    Column named(String name) {
        return new Column(name, family, selective);
    }

    boolean isNumericKey() {
        return selective && family == Family.NUMBER;
    }
}
