package dev.tenon.function.cast;

import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;

/** A way to write nested values as text, from which {@link NestedParser} reads them. */
interface Notation {
    /** Adds the members of a row's value. Returns false if its text is not that of such a type. */
    boolean split(int row, Type type);

    /** Members as they are written, with those that spell NULL as NULL. */
    BytesVector withNulls(BytesVector members);

    /** The text that each member stands for, without quotes and escapes. */
    BytesVector unquoted(BytesVector members);

    /** Whether an object may have keys that the struct lacks. */
    boolean allowsOtherKeys();
}
