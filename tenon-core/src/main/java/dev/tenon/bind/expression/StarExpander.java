package dev.tenon.bind.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.NameErrors;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expands a star into select items: the columns of its tables or the fields of its struct, with its EXCLUDE, REPLACE and RENAME. */
record StarExpander(SelectItem.Star star, NameResolver resolver) {
    List<SelectList.Item> expand() {
        Scope own = resolver.block().scope();
        if (star.qualifier().isEmpty() && own.entries().isEmpty()) {
            throw BindErrors.invalid("SELECT * needs a FROM clause", star.position());
        }
        List<SelectList.Item> items = new ArrayList<>(resolver.chain().stream()
                .map(enclosing -> columnsIn(enclosing.block().scope()))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseGet(this::fieldsOfStruct));
        if (items.isEmpty()) {
            throw BindErrors.invalid("EXCLUDE leaves this * no column", star.position());
        }
        for (SelectItem.Single replacement : star.replaced()) {
            items.set(
                    indexOf(requireNonNull(replacement.alias()), items),
                    new SelectList.ExpressionItem(replacement.expression(), replacement.alias()));
        }
        List<SelectList.Item> original = List.copyOf(items);
        for (SelectItem.Single renaming : star.renamed()) {
            if (!(renaming.expression() instanceof SqlExpression.ColumnReference column)) {
                throw BindErrors.invalid(
                        "RENAME takes the name of a column",
                        renaming.expression().position());
            }
            int index = indexOf(column.column(), original);
            items.set(
                    index,
                    new SelectList.ExpressionItem(
                            original.get(index) instanceof SelectList.ExpressionItem item ? item.expression() : column,
                            renaming.alias()));
        }
        return items;
    }

    private List<SelectList.Item> columnsIn(Scope scope) {
        List<Scope.Entry> entries = scope.star(star.qualifier());
        Scope all = new Scope(
                entries.isEmpty() ? scope.fieldsOf(star.qualifier()) : withExcludedStructsOpened(entries, scope));
        if (all.entries().isEmpty()) {
            return List.of();
        }
        List<Scope.Entry> kept = new ArrayList<>(all.entries());
        star.excluded().forEach(name -> kept.removeAll(all.excludedBy(name, star.qualifier())));
        if (kept.isEmpty()) {
            throw BindErrors.invalid("EXCLUDE leaves this * no column", star.position());
        }
        return Lists.map(kept, entry -> new SelectList.StarColumn(entry, star.position()));
    }

    /** A file's struct stands for its fields if one of them is excluded. */
    private List<Scope.Entry> withExcludedStructsOpened(List<Scope.Entry> entries, Scope scope) {
        List<Scope.Entry> excluded = star.excluded().stream()
                .filter(name -> Name.dotted(name.parts()).contains("."))
                .flatMap(name -> scope.find(name).stream())
                .toList();
        return entries.stream()
                .flatMap(entry -> excluded.stream().anyMatch(field -> field.isWithin(entry))
                        ? scope.entries().stream()
                                .filter(field -> field.isWithin(entry)
                                        && !field.column().type().isStruct())
                        : Stream.of(entry))
                .toList();
    }

    private List<SelectList.Item> fieldsOfStruct() {
        SqlExpression.ColumnReference struct = new SqlExpression.ColumnReference(star.qualifier());
        Type type = Optional.of(struct)
                .filter(name -> !name.parts().isEmpty())
                .flatMap(resolver.withVisibleItems(0)::resolve)
                .map(Expression::type)
                .filter(Type::isStruct)
                .orElseThrow(() ->
                        NameErrors.table(star.qualifier(), resolver.block().scope()));
        List<SelectList.Item> fields = new ArrayList<>(SelectList.fieldItems(struct, type, false));
        star.excluded().forEach(name -> fields.remove(indexOf(name.column(), fields)));
        return fields;
    }

    private int indexOf(Name name, List<SelectList.Item> items) {
        List<String> headings =
                Lists.map(items, item -> item.heading(resolver.block().scope()));
        List<Integer> found = IntStream.range(0, items.size())
                .filter(index -> name.matches(headings.get(index)))
                .boxed()
                .toList();
        if (found.size() > 1) {
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "This * has \"" + name.text() + "\" twice; write a * for each table",
                    name.position());
        }
        return found.stream()
                .findFirst()
                .orElseThrow(() -> NameErrors.columnOf("what this * stands for", name, headings));
    }
}
