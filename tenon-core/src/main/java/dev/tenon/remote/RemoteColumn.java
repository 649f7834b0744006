package dev.tenon.remote;

import dev.tenon.type.Field;

/**
 * A column of a remote table. It is always nullable, whatever the server says, since no rewrite may rely on a constraint
 * that can change there.
 *
 * @param name the quoted name in the server's SQL
 * @param selected its expression in the select list
 * @param placeholder the SQL for a parameter that is compared with it
 */
record RemoteColumn(
        Field field, String name, String selected, String placeholder, Codec codec, Comparability comparability) {

    /** Which comparisons can be pushed down to the server. */
    enum Comparability {
        NONE,

        /**
         * Only equality: the server matches all values that Tenon does, and possibly more, as under a case-insensitive
         * collation.
         */
        EQUALITY,

        /** All comparisons: the server agrees with Tenon. */
        ORDER
    }

    /** The SQL for IS NULL. It includes MySQL's zero date, which is read as NULL. */
    String nullTest() {
        return codec == Codec.TEMPORAL_TEXT ? "(" + name + " IS NULL OR " + name + " = 0)" : name + " IS NULL";
    }
}
