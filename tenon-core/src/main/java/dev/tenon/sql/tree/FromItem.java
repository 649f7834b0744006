package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something in FROM that has rows. */
public sealed interface FromItem {
    Position position();

    /** The table whose rows an UPDATE or a DELETE changes, and the name that it goes by. Only the binder makes one. */
    record Target(Named table, Name alias) implements FromItem {
        @Override
        public Position position() {
            return table.position();
        }
    }

    /** A table, a view or an item of WITH; or, if {@code partitions} are named, only those of a table. */
    record Named(List<Name> parts, List<Name> partitions) implements FromItem {
        @Override
        public Position position() {
            return parts.get(0).position();
        }
    }

    record File(String path, Position position) implements FromItem {}

    /** A {@code ?}, whose value is as a rule a path. */
    record Given(SqlExpression.Parameter parameter) implements FromItem {
        @Override
        public Position position() {
            return parameter.position();
        }
    }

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

    /** A comma or CROSS JOIN is an inner join with no condition. {@code straight} is STRAIGHT_JOIN, and {@code distribution} a hint in brackets. */
    record Join(
            JoinType type,
            FromItem left,
            FromItem right,
            @Nullable Condition condition,
            boolean straight,
            @Nullable Hint distribution,
            Position position)
            implements FromItem {
        public static Join product(FromItem left, FromItem right, boolean straight, Position position) {
            return new Join(JoinType.INNER, left, right, null, straight, null, position);
        }

        public Join over(FromItem newLeft, FromItem newRight) {
            return new Join(type, newLeft, newRight, condition, straight, distribution, position);
        }
    }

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

    record On(SqlExpression term) implements Condition {}

    record Using(List<Name> columns) implements Condition {}

    record Natural() implements Condition {}
}
