package dev.tenon.sql.tree;

import java.util.List;

/** One change to a table's definition: the action of an ALTER TABLE, CREATE INDEX or DROP INDEX. */
public sealed interface Alteration {
    <R> R accept(Visitor<R> visitor);

    record AddColumn(Statement.ColumnDefinition column, boolean ifNotExists) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitAddColumn(this);
        }
    }

    record AddPartition(TableClauses.PartitionValues partition, boolean ifNotExists) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitAddPartition(this);
        }
    }

    record DropPartition(Name name, boolean ifExists) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitDropPartition(this);
        }
    }

    record AddIndex(TableClauses.Key key, boolean ifNotExists) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitAddIndex(this);
        }
    }

    record DropIndex(Name name, boolean ifExists) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitDropIndex(this);
        }
    }

    record SetProperties(List<TableClauses.Property> properties) implements Alteration {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSetProperties(this);
        }
    }

    /** Handles every kind of alteration. It has no defaults, so a new one fails to compile until each visitor handles it. */
    interface Visitor<R> {
        R visitAddColumn(AddColumn add);

        R visitAddPartition(AddPartition add);

        R visitDropPartition(DropPartition drop);

        R visitAddIndex(AddIndex add);

        R visitDropIndex(DropIndex drop);

        R visitSetProperties(SetProperties set);
    }
}
