package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a query: a SELECT, VALUES, a set operation, or a nested {@link Query} in parentheses. */
public sealed interface QueryBody permits Query, QueryBody.Select, QueryBody.Values, QueryBody.SetOperation {
    Position position();

    <R> R accept(Visitor<R> visitor);

    /**
     * A SELECT without its ORDER BY and LIMIT. {@code groupBy} is null without that clause, and for {@code GROUP BY
     * ALL}.
     */
    record Select(
            List<Hint> hints,
            boolean distinct,
            List<SqlExpression> distinctOn,
            List<SelectItem> items,
            @Nullable FromItem from,
            @Nullable SqlExpression where,
            @Nullable List<GroupingElement> groupBy,
            boolean groupByAll,
            @Nullable SqlExpression having,
            List<NamedWindow> windows,
            @Nullable SqlExpression qualify,
            List<SqlExpression> distributeBy,
            Position position)
            implements QueryBody {
        /** {@code SELECT items FROM from}. */
        public Select(List<SelectItem> items, @Nullable FromItem from, Position position) {
            this(items, from, null, position);
        }

        /** {@code SELECT items FROM from GROUP BY groupBy}. */
        public Select(
                List<SelectItem> items,
                @Nullable FromItem from,
                @Nullable List<GroupingElement> groupBy,
                Position position) {
            this(
                    List.of(), false, List.of(), items, from, null, groupBy, false, null, List.of(), null, List.of(),
                    position);
        }

        public static Select all(@Nullable FromItem from, Position position) {
            return new Select(List.of(new SelectItem.Star(position)), from, position);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSelect(this);
        }
    }

    record Values(List<SqlExpression.Row> rows, Position position) implements QueryBody {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitValues(this);
        }
    }

    /** UNION, INTERSECT or EXCEPT. Only UNION can have more than two inputs, or match columns by name. */
    record SetOperation(SetOperator operator, boolean all, boolean byName, List<QueryBody> inputs, Position position)
            implements QueryBody {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSetOperation(this);
        }
    }

    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    record NamedWindow(Name name, WindowSpecification specification) {}

    /** Handles every kind of query body. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitSelect(Select select);

        R visitValues(Values values);

        R visitSetOperation(SetOperation operation);

        R visitQuery(Query query);
    }
}
