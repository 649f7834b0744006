package dev.tenon.sql;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a select list. */
public sealed interface SelectItem {
    /** {@code *}, or {@code table.*}. */
    record Star(List<Name> qualifier, Position position) implements SelectItem {}

    record Single(Term term, @Nullable Name alias) implements SelectItem {}
}
