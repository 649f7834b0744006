package dev.tenon.bind.expression;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.Position;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.sql.ExpressionFormatter;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT with stars expanded, and their values, which are bound from left to right. */
public final class SelectList {
    private final List<Item> items = new ArrayList<>();
    private final List<Expression> values = new ArrayList<>();

    public sealed interface Item {
        Position position();

        Expression bind(NameResolver resolver);

        String heading(Scope scope);
    }

    record ExpressionItem(
            SqlExpression expression, @Nullable Name alias) implements Item {
        @Override
        public Position position() {
            return expression.position();
        }

        @Override
        public Expression bind(NameResolver resolver) {
            return new ExpressionBinder(resolver).bindShared(expression, alias);
        }

        @Override
        public String heading(Scope scope) {
            if (alias != null) {
                return alias.text();
            }
            if (expression instanceof SqlExpression.FieldAccess access) {
                return access.field().text();
            }
            return expression instanceof SqlExpression.ColumnReference name
                    ? scope.find(name)
                            .map(Scope.Entry::name)
                            .orElse(name.column().text())
                    : ExpressionFormatter.of(expression);
        }
    }

    record StarColumn(Scope.Entry entry, Position position) implements Item {
        @Override
        public Expression bind(NameResolver resolver) {
            return entry.column();
        }

        @Override
        public String heading(Scope scope) {
            return entry.name();
        }
    }

    public void add(SelectItem item, NameResolver resolver) {
        items.addAll(item.accept(new SelectItem.Visitor<List<Item>>() {
            @Override
            public List<Item> visitStar(SelectItem.Star star) {
                return expand(star, resolver);
            }

            @Override
            public List<Item> visitSingle(SelectItem.Single single) {
                return single.expression() instanceof SqlExpression.FunctionCall call
                                && call.name().matches("unnest")
                        ? unnested(call, single.alias(), resolver.withVisibleItems(items.size()))
                        : List.of(new ExpressionItem(single.expression(), single.alias()));
            }
        }));
    }

    private static List<Item> expand(SelectItem.Star star, NameResolver resolver) {
        return new StarExpander(star, resolver).expand();
    }

    /** UNNEST of a struct is an item for each field. With {@code recursive := true}, it unnests all lists and then all structs. */
    private static List<Item> unnested(SqlExpression.FunctionCall call, @Nullable Name alias, NameResolver resolver) {
        List<SqlExpression> arguments = call.arguments();
        boolean hasOption = arguments.size() == 2
                && arguments.get(1) instanceof SqlExpression.NamedArgument option
                && option.name().matches("recursive");
        if ((arguments.size() != 1 && !hasOption) || !call.isPlain()) {
            throw BindErrors.invalid(
                    "In a select list, unnest takes one value, and may take recursive := true", call.position());
        }
        ExpressionBinder expressions = new ExpressionBinder(resolver);
        boolean recursive = hasOption
                && expressions
                        .condition(((SqlExpression.NamedArgument) arguments.get(1)).value())
                        .equals(Literal.TRUE);
        SqlExpression value = arguments.get(0);
        Type type = expressions.bind(value).type();
        if (!type.isStruct()) {
            do {
                value = new SqlExpression.FunctionCall("unnest", List.of(value), call.position());
                type = expressions.bind(value).type();
            } while (recursive && type.isList());
            if (!recursive || !type.isStruct()) {
                return List.of(new ExpressionItem(value, alias));
            }
        }
        return fieldItems(value, type, recursive);
    }

    static List<Item> fieldItems(SqlExpression struct, Type type, boolean recursive) {
        List<Item> fields = new ArrayList<>();
        for (int index = 0; index < type.fields().size(); index++) {
            Position position = struct.position();
            Name name = new Name(
                    type.isUnnamedStruct()
                            ? "element" + (index + 1)
                            : type.fields().get(index).name(),
                    true,
                    position);
            SqlExpression field = new SqlExpression.Subscript(
                    struct, new SqlExpression.NumberLiteral(Integer.toString(index + 1), position), position);
            fields.addAll(
                    recursive && type.field(index).isStruct()
                            ? fieldItems(field, type.field(index), true)
                            : List.of(new ExpressionItem(field, name)));
        }
        return fields;
    }

    public int size() {
        return items.size();
    }

    public Item item(int index) {
        return items.get(index);
    }

    /** Sets the bound value of the next item. */
    public void addValue(Expression value) {
        values.add(value);
    }

    boolean hasValue(int index) {
        return index < values.size();
    }

    public Expression value(int index) {
        return values.get(index);
    }

    public List<Expression> values() {
        return List.copyOf(values);
    }

    /** The name of each output column. A plain column reference keeps the spelling of its table. */
    public List<String> headings(Scope scope) {
        return items.stream().map(item -> item.heading(scope)).toList();
    }

    List<String> aliases(int count) {
        return items.stream()
                .limit(count)
                .flatMap(SelectList::aliasOf)
                .map(Name::text)
                .toList();
    }

    /** The index of the last item with this alias among the first {@code count}, or -1. */
    public int indexOfAlias(Name name, int count) {
        int index = count - 1;
        while (index >= 0 && aliasOf(items.get(index)).noneMatch(alias -> name.matches(alias.text()))) {
            index--;
        }
        return index;
    }

    /**
     * The index of the first item that is written like this expression, or -1. Expressions with parameters never match.
     */
    public int indexOfExpression(SqlExpression expression) {
        String text = ExpressionFormatter.of(expression);
        return IntStream.range(0, items.size())
                .filter(index -> items.get(index) instanceof ExpressionItem expressionItem
                        && ExpressionFormatter.of(expressionItem.expression()).equals(text))
                .filter(index -> SqlParser.parameterCount(text) == 0)
                .findFirst()
                .orElse(-1);
    }

    private static Stream<Name> aliasOf(Item item) {
        return item instanceof ExpressionItem expressionItem
                ? Stream.ofNullable(expressionItem.alias())
                : Stream.empty();
    }
}
