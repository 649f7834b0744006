package dev.tenon.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Alteration;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds ALTER TABLE, CREATE INDEX and DROP INDEX, by computing the table's new definition. */
final class AlterBinder {
    private final OuterScope outerScope;
    private final LayoutBinder layouts;

    AlterBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
        this.layouts = new LayoutBinder(outerScope);
    }

    BoundStatement bind(Statement.Alter alter) {
        Optional<Table> table = alter.alteration() instanceof Alteration.DropIndex drop
                        && alter.name().isEmpty()
                ? ownerOf(drop)
                : Optional.of(outerScope.table(alter.name(), "this statement"));
        return table.map(old ->
                        new BoundStatement.Redefine(old, alter.alteration().accept(new Redefiner(old.definition()))))
                .filter(change -> !change.definition().equals(change.table().definition()))
                .<BoundStatement>map(Function.identity())
                .orElseGet(BoundStatement.Skip::new);
    }

    private Optional<Table> ownerOf(Alteration.DropIndex drop) {
        Name name = drop.name();
        List<Table> owners = outerScope.tables().stream()
                .filter(table -> table.definition().index(name.text()).isPresent())
                .toList();
        if (owners.size() > 1) {
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "Several tables have an index \"" + name.text() + "\"; add ON and the table",
                    name.position());
        } else if (owners.isEmpty() && !drop.ifExists()) {
            throw noIndex(name, outerScope.tables().stream().map(Table::definition));
        }
        return owners.stream().findFirst();
    }

    private static TenonException noIndex(Name name, Stream<TableDefinition> tables) {
        List<String> known = tables.flatMap(table -> table.indexes().stream())
                .map(Index::name)
                .toList();
        return new TenonException(
                ErrorCode.UNKNOWN_OBJECT,
                "There is no index \"" + name.text() + "\"" + NearNames.suggestion(name.text(), known),
                name.position());
    }

    /** Applies one alteration to a definition. It returns the same definition if there is nothing to do. */
    private final class Redefiner implements Alteration.Visitor<TableDefinition> {
        private final TableDefinition table;
        private final Partitioning partitioning;

        Redefiner(TableDefinition table) {
            this.table = table;
            this.partitioning = table.layout().partitioning();
        }

        @Override
        public TableDefinition visitAddColumn(Alteration.AddColumn add) {
            Name name = add.column().name();
            if (table.fields().stream().noneMatch(field -> name.matches(field.name()))) {
                return table.withColumns(Lists.concat(table.columns(), List.of(layouts.column(add.column()))));
            } else if (add.ifNotExists()) {
                return table;
            }
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS,
                    "Table \"" + table.name() + "\" has a column \"" + name.text() + "\" already",
                    name.position());
        }

        @Override
        public TableDefinition visitAddPartition(Alteration.AddPartition add) {
            return add.ifNotExists()
                            && partitioning.find(add.partition().name().text()).isPresent()
                    ? table
                    : new PartitionBinder(outerScope).with(table, List.of(add.partition()));
        }

        @Override
        public TableDefinition visitDropPartition(Alteration.DropPartition drop) {
            if (drop.ifExists() && partitioning.find(drop.name().text()).isEmpty()) {
                return table;
            }
            int id = TableElementResolver.partition(table, drop.name()).id();
            List<Partition> kept = partitioning.partitions().stream()
                    .filter(partition -> partition.id() != id)
                    .toList();
            return table.withLayout(table.layout().with(partitioning.with(kept)));
        }

        @Override
        public TableDefinition visitAddIndex(Alteration.AddIndex add) {
            return add.ifNotExists()
                            && table.index(requireNonNull(add.key().name()).text())
                                    .isPresent()
                    ? table
                    : layouts.withKey(table, add.key());
        }

        @Override
        public TableDefinition visitDropIndex(Alteration.DropIndex drop) {
            Index index = table.index(drop.name().text()).orElse(null);
            if (index == null && !drop.ifExists()) {
                throw noIndex(drop.name(), Stream.of(table));
            } else if (index != null && index.isClustered()) {
                throw BindErrors.unsupported(
                        "Dropping a primary key", drop.name().position());
            }
            return table.withIndexes(
                    table.indexes().stream().filter(kept -> !kept.equals(index)).toList());
        }

        @Override
        public TableDefinition visitSetProperties(Alteration.SetProperties set) {
            return layouts.withProperties(table, set.properties());
        }
    }
}
