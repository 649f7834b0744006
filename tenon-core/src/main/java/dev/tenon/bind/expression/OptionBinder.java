package dev.tenon.bind.expression;

import static dev.tenon.format.common.FormatOptions.LIST_SEPARATOR;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Evaluates the options of COPY, ATTACH and the file readers to strings. The format or the connector interprets them.
 */
public final class OptionBinder {
    private final OuterScope outerScope;

    public OptionBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    /** Evaluates each option to a string, keyed by its name in lower case. */
    public Map<String, String> texts(List<Argument> options) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Argument option : options) {
            Name name = nameOf(option);
            if (texts.put(name.lowerCase(), text(option.value())) != null) {
                throw BindErrors.invalid("Option \"" + name.text() + "\" is given twice", name.position());
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    /** Evaluates one string, or a list of them. */
    public List<String> list(SqlExpression value) {
        Optional<List<Literal>> given = outerScope.context().collectionOf(value);
        if (given.isPresent()) {
            return given.get().stream()
                    .map(item -> item.value() instanceof String text ? text : notText(value))
                    .toList();
        }
        if (!(value instanceof SqlExpression.ListLiteral list)) {
            return List.of(text(value));
        }
        if (list.elements().isEmpty()) {
            throw BindErrors.invalid("The list cannot be empty", list.position());
        }
        return list.elements().stream().map(this::text).toList();
    }

    /** Parses <code>{'column': 'TYPE', ...}</code>, keeping the order. */
    public Map<String, Type> types(SqlExpression value) {
        if (!(value instanceof SqlExpression.StructLiteral struct)) {
            throw BindErrors.invalid("Column types are written as {'name': 'TYPE', ...}", value.position());
        }
        BindErrors.requireDistinct(
                struct.entries().stream().map(OptionBinder::nameOf).toList(), "Column");
        Map<String, Type> types = new LinkedHashMap<>();
        for (Argument entry : struct.entries()) {
            types.put(nameOf(entry).text(), type(entry.value()));
        }
        return types;
    }

    private static String notText(SqlExpression collection) {
        throw BindErrors.invalid("This collection must hold only paths", collection.position());
    }

    private Type type(SqlExpression expression) {
        String text = text(expression);
        try {
            return SqlParser.parseType(text);
        } catch (TenonException error) {
            // The error's own position is within the string.
            throw new TenonException(error.code(), error.getMessage(), error).at(expression.position());
        }
    }

    private static Name nameOf(Argument option) {
        Name name = option.name();
        if (name == null) {
            throw BindErrors.invalid(
                    "An option is written as name = value", option.value().position());
        }
        return name;
    }

    /**
     * Evaluates a value to a string. A bare word, as in {@code FORMAT csv}, is its own text, and the items of a list
     * are joined.
     */
    public String text(SqlExpression expression) {
        if (expression instanceof SqlExpression.ColumnReference word) {
            return Name.dotted(word.parts());
        } else if (expression instanceof SqlExpression.Row row) {
            return joined(row.fields());
        } else if (expression instanceof SqlExpression.ListLiteral list) {
            return joined(list.elements());
        }
        if (ConstantBinder.evaluate(expression, Type.VARCHAR, Clause.OPTION, outerScope)
                        .value()
                instanceof String text) {
            return text;
        }
        throw BindErrors.invalid("This value cannot be NULL", expression.position());
    }

    private String joined(List<SqlExpression> items) {
        return items.stream().map(this::text).collect(Collectors.joining(LIST_SEPARATOR));
    }
}
