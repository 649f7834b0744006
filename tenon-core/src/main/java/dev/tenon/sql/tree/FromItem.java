package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.math.BigDecimal;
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

    /** A reference to a table, view or CTE. Non-empty {@code partitions} restrict a table to those partitions.
     *
     * @param hasRowId whether the statement mentions {@code rowid}, so that a table must number its rows
     */
    record Named(List<Name> parts, List<Name> partitions, boolean hasRowId) implements FromItem {
        public Named(List<Name> parts, List<Name> partitions) {
            this(parts, partitions, false);
        }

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

    record TableFunction(List<Name> parts, List<Argument> arguments, boolean withOrdinality) implements FromItem {
        public Name name() {
            return parts.get(parts.size() - 1);
        }

        @Override
        public Position position() {
            return name().position();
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

    /** A random sample of an item: so many rows, or each row with such a chance. With a seed, it is the same in each run. */
    record Sampled(
            FromItem item,
            BigDecimal size,
            boolean isPercentage,
            @Nullable Long seed,
            Position position) implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSampled(this);
        }
    }

    /** A column for each aggregate and each combination of the keys' values. Without {@code groupBy}, all other columns are grouped by. */
    record Pivot(
            FromItem item,
            List<PivotKey> keys,
            List<SelectItem.Single> aggregates,
            @Nullable List<SqlExpression> groupBy,
            Position position)
            implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitPivot(this);
        }
    }

    /** A key of a pivot, with its listed values or the query for them. With neither, they are those that the key has. */
    record PivotKey(
            SqlExpression key,
            List<SelectItem.Single> values,
            @Nullable Query query) {}

    /** A row for each of {@code columns}, which are rows of columns if there are several {@code valueColumns}. */
    record Unpivot(
            FromItem item,
            List<SelectItem> columns,
            Name nameColumn,
            List<Name> valueColumns,
            boolean keepsNulls,
            Position position)
            implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitUnpivot(this);
        }
    }

    /** SUMMARIZE: a row of statistics for each column of an item. */
    record Summary(FromItem item, Position position) implements FromItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSummary(this);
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
            boolean asOf,
            FromItem left,
            FromItem right,
            @Nullable Condition condition,
            boolean straight,
            @Nullable Hint distribution,
            Position position)
            implements FromItem {
        public static Join cross(FromItem left, FromItem right, boolean straight, Position position) {
            return new Join(JoinType.INNER, false, left, right, null, straight, null, position);
        }

        public Join withInputs(FromItem newLeft, FromItem newRight) {
            return new Join(type, asOf, newLeft, newRight, condition, straight, distribution, position);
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
        POSITIONAL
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

        R visitSampled(Sampled sampled);

        R visitPivot(Pivot pivot);

        R visitUnpivot(Unpivot unpivot);

        R visitSummary(Summary summary);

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
