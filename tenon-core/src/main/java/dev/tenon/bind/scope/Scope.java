package dev.tenon.bind.scope;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a FROM clause, or one of its items, exposes by name. Immutable. */
public record Scope(List<Entry> entries) {
    public static final Scope EMPTY = new Scope(List.of());

    /**
     * A named column. A {@code hidden} one, such as a column that USING has merged, is found only by a qualified name. An {@code implicit}
     * one, such as a subfield or {@code rowid}, is in no star.
     */
    public record Entry(
            @Nullable String schema,
            @Nullable String table,
            String name,
            Column column,
            boolean hidden,
            boolean implicit) {
        public Entry(@Nullable String schema, @Nullable String table, String name, Column column, boolean hidden) {
            this(schema, table, name, column, hidden, false);
        }

        /** Whether it is a subfield of the other. */
        public boolean isWithin(Entry struct) {
            return implicit && Objects.equals(table, struct.table) && name.startsWith(struct.name + ".");
        }

        /** Whether it is a struct, and the other's name spells a path into it. */
        boolean hasField(Entry other) {
            return column.type().isStruct()
                    && Objects.equals(table, other.table)
                    && other.name.regionMatches(true, 0, name + ".", 0, name.length() + 1)
                    && column.type()
                                    .indexOf(other.name.substring(name.length() + 1)
                                            .split("\\.", -1)[0])
                            >= 0;
        }

        boolean isVisibleThrough(List<Name> qualifier) {
            return switch (qualifier.size()) {
                case 0 -> !hidden;
                case 1 -> is(table, qualifier.get(0));
                case 2 -> is(schema, qualifier.get(0)) && is(table, qualifier.get(1));
                default -> false;
            };
        }

        String fullName() {
            return table == null ? name : table + "." + name;
        }

        public Entry asHidden() {
            return new Entry(schema, table, name, column, true, implicit);
        }

        public Entry asImplicit() {
            return new Entry(schema, table, name, column, hidden, true);
        }

        public Entry withColumn(Column other) {
            return new Entry(schema, table, name, other, hidden, implicit);
        }

        private static boolean is(@Nullable String part, Name typed) {
            return part != null && typed.matches(part);
        }
    }

    public static Scope of(@Nullable String schema, @Nullable String table, List<String> names, List<Column> columns) {
        return new Scope(IntStream.range(0, names.size())
                .mapToObj(i -> new Entry(schema, table, names.get(i), columns.get(i), false))
                .toList());
    }

    public Scope concat(Scope other) {
        return new Scope(Lists.concat(entries, other.entries));
    }

    /** The expansion of {@code qualifier.*}, or of a plain {@code *} if the qualifier is empty. */
    public List<Entry> star(List<Name> qualifier) {
        return entries.stream()
                .filter(entry -> !entry.implicit() && entry.isVisibleThrough(qualifier))
                .toList();
    }

    /**
     * The columns with names like {@code user.id} within the struct of this name, at any depth.
     */
    public List<Entry> fieldsOf(List<Name> object) {
        boolean isStruct = named(object, String::equalsIgnoreCase).stream()
                .anyMatch(entry -> entry.column().type().isStruct());
        return named(object, (entry, name) -> entry.regionMatches(true, 0, name + ".", 0, name.length() + 1)).stream()
                .filter(entry -> entry.implicit() ? !entry.column().type().isStruct() : !isStruct)
                .toList();
    }

    /** The one column with a name like {@code user.id} that ends in this name, if there is one. */
    public Optional<Entry> findByLastPart(SqlExpression.ColumnReference name) {
        List<Entry> found = star(name.qualifier()).stream()
                .filter(entry -> entry.name()
                        .toLowerCase(Locale.ROOT)
                        .endsWith("." + name.column().lowerCase()))
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    /** The columns that a name in the EXCLUDE list of {@code qualifier.*} matches. */
    public List<Entry> excludedBy(SqlExpression.ColumnReference name, List<Name> qualifier) {
        List<Entry> found = Stream.of(name.parts(), Lists.concat(qualifier, name.parts()))
                .flatMap(parts ->
                        Stream.concat(named(parts, String::equalsIgnoreCase).stream(), fieldsOf(parts).stream()))
                .toList();
        if (found.isEmpty()) {
            throw NameErrors.columnOf(
                    "what this * stands for",
                    name.column(),
                    entries.stream().map(Entry::name).toList());
        }
        return found;
    }

    /** Tries the longest qualifier first. The remaining parts, joined by dots, are the column name. */
    private List<Entry> named(List<Name> parts, BiPredicate<String, String> matches) {
        List<Entry> found = List.of();
        for (int length = Math.min(2, parts.size() - 1); length >= 0 && found.isEmpty(); length--) {
            List<Name> qualifier = parts.subList(0, length);
            String column = Name.dotted(parts.subList(length, parts.size()));
            found = entries.stream()
                    .filter(entry -> matches.test(entry.name(), column) && entry.isVisibleThrough(qualifier))
                    .toList();
        }
        return found;
    }

    public Optional<Entry> find(SqlExpression.ColumnReference name) {
        List<Entry> matches = withoutShadowed(named(name.parts(), String::equalsIgnoreCase), name.column());
        if (matches.size() > 1) {
            String one = matches.get(0).fullName();
            String other = matches.get(1).fullName();
            String advice = one.equalsIgnoreCase(other) ? "give each its own alias" : "write " + one + " or " + other;
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "Column \"" + Name.dotted(name.parts()) + "\" is ambiguous; " + advice,
                    name.position());
        }
        return matches.stream().findFirst().map(first -> resolveCaseVariant(first, name.column()));
    }

    /** Beside a struct {@code s} with a field {@code a}, a column named {@code s.a} is meant only if its name is quoted as a whole. */
    private List<Entry> withoutShadowed(List<Entry> matches, Name lastPart) {
        return Lists.filter(
                matches,
                match -> match.implicit()
                        || lastPart.matches(match.name())
                        || entries.stream().noneMatch(struct -> struct.hasField(match)));
    }

    /**
     * If a table has columns whose names differ only in case, the later ones have a suffix, as in {@code A_1}. A name
     * without the suffix resolves to the column with exactly that spelling.
     */
    private Entry resolveCaseVariant(Entry first, Name typed) {
        if (first.name().equals(typed.text())) {
            return first;
        }
        List<Entry> variants = entries.stream()
                .filter(entry -> Objects.equals(entry.table(), first.table())
                        && typed.matches(entry.column().name())
                        && !entry.column().name().equals(first.name())
                        && entry.name().matches(Pattern.quote(entry.column().name()) + "_\\d+"))
                .toList();
        return variants.isEmpty()
                ? first
                : variants.stream()
                        .filter(entry -> entry.column().name().equals(typed.text()))
                        .findFirst()
                        .orElseThrow(() -> new TenonException(
                                ErrorCode.AMBIGUOUS_NAME,
                                "Column \"%s\" is ambiguous; spell it \"%s\" or \"%s\""
                                        .formatted(
                                                typed.text(),
                                                first.name(),
                                                variants.get(0).column().name()),
                                typed.position()));
    }

    public List<Column> columns() {
        return entries.stream().map(Entry::column).toList();
    }

    List<String> tables() {
        return entries.stream()
                .map(Entry::table)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
