package dev.tenon.remote;

import dev.tenon.type.Field;

/**
 * A column of a table on a server. It is taken to be nullable, whatever the server says: no rewrite may rest on what can
 * change there.
 *
 * @param name as the server's SQL spells it
 * @param selected what is selected for it
 * @param placeholder what stands for a value that is compared with it
 */
record RemoteColumn(
        Field field, String name, String selected, String placeholder, Codec codec, Comparability comparability) {

    /** How far the server's comparisons can be relied on. */
    enum Comparability {
        NONE,

        /** It finds equal all that Tenon does, and perhaps more, as when it ignores case. */
        EQUALITY,

        /** It agrees in every comparison. */
        ORDER
    }

    /** A zero date is read as NULL. */
    String nullTest() {
        return codec == Codec.TEMPORAL_TEXT ? "(" + name + " IS NULL OR " + name + " = 0)" : name + " IS NULL";
    }
}
