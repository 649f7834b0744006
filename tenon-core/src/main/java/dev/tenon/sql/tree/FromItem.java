package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A relation in a FROM clause: a table, file, table function, subquery or join. */
public sealed interface FromItem {
    Position position();

    <R> R accept(Visitor<R> visitor);

    /** The target table of an UPDATE or DELETE, with its alias. Only the binder creates this node. */
    record Target(Named table, Name alias) implements FromItem {
        @Override
        public Position position() {
            return table.position();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitTarget(this);
        }
    }

    /** A reference to a table, view or CTE. Non-empty {@code partitions} restrict a table to those partitions. */
    record Named(List<Name> parts, List<Name> partitions) implements FromItem {
        @Override
        public Position position() {
            return parts.get(0).position();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitNamed(this);
        }
    }

    record File(String path, Position position) implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitFile(this);
        }
    }

    /** A {@code ?} in FROM. Its value is a file path, or the rows of a bulk load. */
    record Parameter(SqlExpression.Parameter parameter) implements FromItem {
        @Override
        public Position position() {
            return parameter.position();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitParameter(this);
        }
    }

    record TableFunction(Name name, List<Argument> arguments) implements FromItem {
        @Override
        public Position position() {
            return name.position();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitTableFunction(this);
        }
    }

    /** A derived table: a subquery in FROM. */
    record Derived(Query query, boolean lateral, Position position) implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitDerived(this);
        }
    }

    /** {@code item AS alias (columns)}. The first columns are renamed, and the rest keep their names. */
    record Aliased(FromItem item, Name alias, List<Name> columns) implements FromItem {
        @Override
        public Position position() {
            return item.position();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitAliased(this);
        }
    }

    /**
     * A join. A comma or CROSS JOIN is an inner join without a condition.
     *
     * @param straight whether STRAIGHT_JOIN or a hint fixes the join order
     * @param distribution the hint in {@code JOIN [broadcast] t}
     */
    record Join(
            JoinType type,
            FromItem left,
            FromItem right,
            @Nullable Condition condition,
            boolean straight,
            @Nullable Hint distribution,
            Position position)
            implements FromItem {
        public static Join cross(FromItem left, FromItem right, boolean straight, Position position) {
            return new Join(JoinType.INNER, left, right, null, straight, null, position);
        }

        public Join withInputs(FromItem newLeft, FromItem newRight) {
            return new Join(type, newLeft, newRight, condition, straight, distribution, position);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitJoin(this);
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

    sealed interface Condition {
        <R> R accept(ConditionVisitor<R> visitor);
    }

    record On(SqlExpression expression) implements Condition {
        @Override
        public <R> R accept(ConditionVisitor<R> visitor) {
            return visitor.visitOn(this);
        }
    }

    record Using(List<Name> columns) implements Condition {
        @Override
        public <R> R accept(ConditionVisitor<R> visitor) {
            return visitor.visitUsing(this);
        }
    }

    record Natural() implements Condition {
        @Override
        public <R> R accept(ConditionVisitor<R> visitor) {
            return visitor.visitNatural(this);
        }
    }

    /** Handles every kind of FROM item. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitNamed(Named named);

        R visitTarget(Target target);

        R visitFile(File file);

        R visitParameter(Parameter parameter);

        R visitTableFunction(TableFunction function);

        R visitDerived(Derived derived);

        R visitAliased(Aliased aliased);

        R visitJoin(Join join);
    }

    /** Handles every kind of join condition. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface ConditionVisitor<R> {
        R visitOn(On on);

        R visitUsing(Using using);

        R visitNatural(Natural natural);
    }
}
