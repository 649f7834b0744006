package dev.tenon.sql;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something in FROM that has rows. */
public sealed interface FromItem {
    Position position();

    /** A table, a view or an item of WITH. */
    record Named(List<Name> parts) implements FromItem {
        @Override
        public Position position() {
            return parts.get(0).position();
        }
    }

    record File(String path, Position position) implements FromItem {}

    record TableFunction(Name name, List<Argument> arguments) implements FromItem {
        @Override
        public Position position() {
            return name.position();
        }
    }

    record Derived(Query query, boolean lateral, Position position) implements FromItem {}

    /** {@code item AS alias (columns)}. The first columns are renamed, and the rest keep their names. */
    record Aliased(FromItem item, Name alias, List<Name> columns) implements FromItem {
        @Override
        public Position position() {
            return item.position();
        }
    }

    /** A comma or CROSS JOIN is an inner join with no condition. {@code straight} is STRAIGHT_JOIN. */
    record Join(
            JoinType type,
            FromItem left,
            FromItem right,
            @Nullable Condition condition,
            boolean straight,
            Position position)
            implements FromItem {}

    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        LEFT_SEMI,
        LEFT_ANTI,
        RIGHT_SEMI,
        RIGHT_ANTI,
        ASOF,
        ASOF_LEFT
    }

    sealed interface Condition {}

    record On(Term term) implements Condition {}

    record Using(List<Name> columns) implements Condition {}

    record Natural() implements Condition {}
}
