package dev.tenon.bind.query;

import static dev.tenon.format.common.Options.LIST_SEPARATOR;

import dev.tenon.error.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Term;
import dev.tenon.type.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the options of COPY and of file readers. What they mean is for the format to say. */
public final class Options {
    private final Surroundings surroundings;

    public Options(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    /** Each value as text, under its name in lower case. */
    public Map<String, String> texts(List<Argument> options) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Argument option : options) {
            Name name = nameOf(option);
            if (texts.put(name.lowerCase(), text(option.value())) != null) {
                throw Errors.invalid("Option \"" + name.text() + "\" is given twice", name.position());
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    /** One text, or a list of them. */
    List<String> list(Term value) {
        Optional<List<Literal>> given = surroundings.binding().collectionOf(value);
        if (given.isPresent()) {
            return given.get().stream()
                    .map(item -> item.value() instanceof String text ? text : notText(value))
                    .toList();
        }
        if (!(value instanceof Term.ListValue list)) {
            return List.of(text(value));
        }
        if (list.elements().isEmpty()) {
            throw Errors.invalid("The list cannot be empty", list.position());
        }
        return list.elements().stream().map(this::text).toList();
    }

    /** <code>{'column': 'TYPE', ...}</code>, in order. */
    Map<String, Type> types(Term value) {
        if (!(value instanceof Term.StructValue struct)) {
            throw Errors.invalid("Column types are written as {'name': 'TYPE', ...}", value.position());
        }
        Errors.requireDistinct(struct.entries().stream().map(Options::nameOf).toList(), "Column");
        Map<String, Type> types = new LinkedHashMap<>();
        for (Argument entry : struct.entries()) {
            types.put(nameOf(entry).text(), type(entry.value()));
        }
        return types;
    }

    private static String notText(Term collection) {
        throw Errors.invalid("This collection must hold only paths", collection.position());
    }

    private Type type(Term term) {
        String text = text(term);
        try {
            return SqlParser.parseType(text);
        } catch (TenonException error) {
            // The error's own position is within the string.
            throw new TenonException(error.code(), error.getMessage(), error).at(term.position());
        }
    }

    private static Name nameOf(Argument option) {
        Name name = option.name();
        if (name == null) {
            throw Errors.invalid(
                    "An option is written as name = value", option.value().position());
        }
        return name;
    }

    /** A bare word, as in {@code FORMAT csv}, stands for itself. The items of a list are joined into one text. */
    public String text(Term term) {
        if (term instanceof Term.ColumnName word) {
            return Name.dotted(word.parts());
        } else if (term instanceof Term.Row || term instanceof Term.ListValue) {
            List<Term> items = term instanceof Term.Row row ? row.fields() : ((Term.ListValue) term).elements();
            return items.stream().map(this::text).collect(Collectors.joining(LIST_SEPARATOR));
        }
        if (Constants.evaluate(term, Type.VARCHAR, Clause.OPTION, surroundings).value() instanceof String text) {
            return text;
        }
        throw Errors.invalid("This value cannot be NULL", term.position());
    }
}
