package dev.tenon.sql.tree;

import java.util.List;

/** One change to the definition of a table. A {@code lenient} one has IF EXISTS or IF NOT EXISTS. */
public sealed interface Alteration {
    record AddColumn(Statement.ColumnDefinition column, boolean lenient) implements Alteration {}

    record AddPartition(TableClauses.PartitionValues partition, boolean lenient) implements Alteration {}

    record DropPartition(Name name, boolean lenient) implements Alteration {}

    record AddIndex(TableClauses.Key key, boolean lenient) implements Alteration {}

    record DropIndex(Name name, boolean lenient) implements Alteration {}

    record SetProperties(List<TableClauses.Property> properties) implements Alteration {}
}
