package dev.tenon.bind.scope;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;

/** The errors for unknown column and table names, with a suggestion of the name that was probably meant. */
public final class NameErrors {
    /** Without a similar name to suggest, an error lists the candidates if there are at most this many. */
    private static final int MAX_LISTED = 8;

    private NameErrors() {}

    public static TenonException column(SqlExpression.ColumnReference name, Scope visible, List<String> aliases) {
        List<Scope.Entry> fields = visible.fieldsOf(name.parts());
        if (!fields.isEmpty()) {
            String object = Name.dotted(name.parts());
            return new TenonException(
                    ErrorCode.UNSUPPORTED,
                    "\"%s\" is a nested object, which is not supported as a value; select a field such as %s, or %s.*"
                            .formatted(object, fields.get(0).name(), object),
                    name.position());
        }
        List<String> nestedFields = visible.fieldsOf(name.qualifier()).stream()
                .map(entry -> entry.name().substring(entry.name().lastIndexOf('.') + 1))
                .toList();
        List<String> columns = Lists.concat(
                visible.star(name.qualifier()).stream().map(Scope.Entry::name).toList(), nestedFields);
        if (!name.qualifier().isEmpty()) {
            return columns.isEmpty()
                    ? table(name.qualifier(), visible)
                    : columnOf("\"" + Name.dotted(name.qualifier()) + "\"", name.column(), columns);
        }
        String typed = name.column().text();
        List<String> candidates = Lists.concat(columns, aliases);
        String hint =
                name.column().quoted() && NearNames.nearest(typed, candidates).isEmpty()
                        ? "; a string is written in single quotes"
                        : hint(typed, candidates, "columns");
        return new TenonException(
                ErrorCode.UNKNOWN_COLUMN, "There is no column \"" + typed + "\"" + hint, name.position());
    }

    public static TenonException columnOf(String owner, Name name, List<String> columns) {
        return new TenonException(
                ErrorCode.UNKNOWN_COLUMN,
                "There is no column \"" + name.text() + "\" in " + owner + hint(name.text(), columns, "columns"),
                name.position());
    }

    public static TenonException table(List<Name> qualifier, Scope visible) {
        String typed = Name.dotted(qualifier);
        return new TenonException(
                ErrorCode.UNKNOWN_TABLE,
                "There is no table \"" + typed + "\" here" + hint(typed, visible.tables(), "tables"),
                qualifier.get(0).position());
    }

    private static String hint(String typed, List<String> names, String kind) {
        String near = NearNames.suggestion(typed, names);
        List<String> choices = names.stream().distinct().toList();
        return !near.isEmpty() || choices.isEmpty() || choices.size() > MAX_LISTED
                ? near
                : "; the " + kind + " are " + String.join(", ", choices);
    }
}
