package dev.tenon.bind;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.catalog.Table;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the target table of an UPDATE or DELETE among the tables that the statement joins. */
final class TargetTableResolver {
    private final OuterScope outerScope;
    private final String statement;
    private final FromItem joined;

    /** The tables that can be the target when the statement does not name one. */
    private final List<FromItem> defaultTargets;

    /** {@code otherTables} is the FROM clause of an UPDATE, or the USING clause of a DELETE. */
    TargetTableResolver(OuterScope outerScope, String statement, FromItem tables, @Nullable FromItem otherTables) {
        this.outerScope = outerScope;
        this.statement = statement;
        // In MySQL and SQL Server, the first name may just refer to one of the other tables.
        List<FromItem> matching = otherTables != null
                        && tables instanceof FromItem.Named named
                        && named.partitions().isEmpty()
                ? leaves(otherTables)
                        .filter(leaf -> hasName(leaf, named.parts()))
                        .toList()
                : List.of();
        this.defaultTargets = matching.isEmpty() ? leaves(tables).toList() : matching;
        if (otherTables == null) {
            this.joined = tables;
        } else {
            this.joined = matching.isEmpty()
                    ? FromItem.Join.cross(tables, otherTables, false, otherTables.position())
                    : otherTables;
        }
    }

    /** The table with this name, or the first table if the name is empty. */
    FromItem named(List<Name> name) {
        if (name.isEmpty()) {
            return requireUniqueName(defaultTargets.get(0));
        }
        List<FromItem> found =
                leaves(joined).filter(leaf -> hasName(leaf, name)).toList();
        if (found.isEmpty() && name.size() == 1) {
            found = leaves(joined)
                    .filter(leaf -> asTarget(leaf)
                            .filter(target -> name.get(0).matches(target.alias().text()))
                            .isPresent())
                    .toList();
        }
        if (found.isEmpty()) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The statement has no table \"" + Name.dotted(name) + "\"",
                    name.get(0).position());
        } else if (found.size() > 1) {
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "Several tables of the " + statement + " go by \"" + Name.dotted(name) + "\"; give them aliases",
                    name.get(0).position());
        }
        return found.get(0);
    }

    /** The table that has this column. */
    FromItem ownerOf(SqlExpression.ColumnReference column) {
        return column.qualifier().isEmpty()
                ? requireUniqueName(defaultTargets.stream()
                        .filter(leaf -> hasColumn(leaf, column.column()))
                        .findFirst()
                        .orElse(defaultTargets.get(0)))
                : named(column.qualifier());
    }

    Table table(FromItem leaf) {
        return outerScope.table(target(leaf).table().parts(), statement);
    }

    /** The whole join tree, with this table marked as the target. */
    FromItem withTarget(FromItem leaf) {
        return replace(joined, leaf, target(leaf));
    }

    /** Rejects a second table with the target's name, which would be an unintended cross product. */
    private FromItem requireUniqueName(FromItem leaf) {
        FromItem.Target target = target(leaf);
        return named(leaf instanceof FromItem.Named ? target.table().parts() : List.of(target.alias()));
    }

    private FromItem.Target target(FromItem leaf) {
        return asTarget(leaf)
                .orElseThrow(() -> BindErrors.invalid(
                        statement + " can change only a table, not a file or a query", leaf.position()));
    }

    private boolean hasName(FromItem leaf, List<Name> name) {
        if (leaf instanceof FromItem.Aliased aliased) {
            return name.size() == 1 && name.get(0).matches(aliased.alias().text());
        }
        return leaf instanceof FromItem.Named named
                && outerScope
                        .qualify(named.parts())
                        .toString()
                        .equalsIgnoreCase(outerScope.qualify(name).toString());
    }

    private boolean hasColumn(FromItem leaf, Name column) {
        return asTarget(leaf)
                .flatMap(target -> outerScope
                        .context()
                        .catalog()
                        .find(outerScope.qualify(target.table().parts())))
                .stream()
                .flatMap(relation -> relation.fields().stream())
                .anyMatch(field -> column.matches(field.name()));
    }

    private static Stream<FromItem> leaves(FromItem item) {
        return item instanceof FromItem.Join join
                ? Stream.concat(leaves(join.left()), leaves(join.right()))
                : Stream.of(item);
    }

    private static Optional<FromItem.Target> asTarget(FromItem item) {
        if (item instanceof FromItem.Aliased aliased
                && aliased.item() instanceof FromItem.Named named
                && aliased.columns().isEmpty()) {
            return Optional.of(new FromItem.Target(named, aliased.alias()));
        }
        return item instanceof FromItem.Named named
                ? Optional.of(new FromItem.Target(
                        named, named.parts().get(named.parts().size() - 1)))
                : Optional.empty();
    }

    private static FromItem replace(FromItem item, FromItem leaf, FromItem target) {
        if (item instanceof FromItem.Join join) {
            return join.withInputs(replace(join.left(), leaf, target), replace(join.right(), leaf, target));
        }
        return item.equals(leaf) ? target : item;
    }
}
