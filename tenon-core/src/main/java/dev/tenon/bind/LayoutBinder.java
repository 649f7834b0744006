package dev.tenon.bind;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ConstantBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.SequenceFunction;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.TableDefinition.ColumnDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.sql.tree.TableClauses;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the columns, keys, buckets and properties of a table. Each {@code with} method returns an updated definition.
 */
public final class LayoutBinder {
    private static final String COLOCATE_WITH = "colocate_with";

    /** Doris properties that only concern replication and storage on its clusters. They are accepted and ignored. */
    private static final List<String> IGNORED_PROPERTIES = List.of(
            "replication_num",
            "replication_allocation",
            "min_load_replica_num",
            "is_being_synced",
            "in_memory",
            "storage_medium",
            "storage_format",
            "inverted_index_storage_format",
            "light_schema_change",
            "disable_auto_compaction",
            "enable_single_replica_compaction",
            "group_commit_interval_ms",
            "group_commit_data_bytes");

    private final OuterScope outerScope;

    LayoutBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    ColumnDefinition column(Statement.ColumnDefinition column) {
        SqlExpression given = column.defaultValue();
        if (column.type().contains(Type::isUnnamedStruct)) {
            throw BindErrors.invalid(
                    "The fields of a struct in a table need names",
                    column.name().position());
        }
        Object defaultValue = given == null ? null : defaultValue(given, column.type());
        return new ColumnDefinition(
                new Field(column.name().text(), column.type(), column.nullable()), defaultValue, column.comment());
    }

    private @Nullable Object defaultValue(SqlExpression given, Type type) {
        if (given instanceof SqlExpression.FunctionCall call && call.name().matches("nextval")) {
            return new Sequence.NextValue(
                    SequenceFunction.sequenceOf(call, outerScope).name());
        } else if (!isLiteral(given)) {
            throw BindErrors.unsupported("A DEFAULT that is not a literal or nextval", given.position());
        }
        return ConstantBinder.evaluate(given, type, Clause.DEFINITION, outerScope)
                .value();
    }

    private static boolean isLiteral(SqlExpression value) {
        if (value instanceof SqlExpression.ListLiteral list) {
            return list.elements().stream().allMatch(LayoutBinder::isLiteral);
        } else if (value instanceof SqlExpression.StructLiteral struct) {
            return struct.entries().stream().allMatch(entry -> isLiteral(entry.value()));
        } else if (value instanceof SqlExpression.FunctionCall call) {
            return call.name().matches("map") && call.arguments().stream().allMatch(LayoutBinder::isLiteral);
        }
        return value instanceof SqlExpression.Constant || value instanceof SqlExpression.IntervalLiteral;
    }

    TableDefinition bind(TableDefinition plain, TableClauses clauses) {
        TableDefinition table = new TableDefinition(
                plain.name(), plain.columns(), plain.layout(), plain.indexes(), clauses.comment(), plain.temporary());
        for (TableClauses.Key key : clauses.keys()) {
            table = withKey(table, key);
        }
        if (clauses.partitionBy() != null) {
            table = new PartitionBinder(outerScope).bind(table, clauses.partitionBy());
        }
        if (clauses.distributedBy() != null) {
            table = withBuckets(table, clauses.distributedBy());
        }
        return withProperties(table, clauses.properties());
    }

    TableDefinition withKey(TableDefinition table, TableClauses.Key key) {
        List<Integer> fields = TableElementResolver.keyFieldsOf(table, key.columns());
        return switch (key.kind()) {
            case PRIMARY -> withPrimaryKey(withSortKey(table, key, fields), fields);
            case DUPLICATE -> withSortKey(table, key, fields);
            case UNIQUE -> withIndex(table, key, fields, Index.Kind.UNIQUE);
            case PLAIN -> withIndex(table, key, fields, Index.Kind.PLAIN);
        };
    }

    private static TableDefinition withIndex(
            TableDefinition table, TableClauses.Key key, List<Integer> fields, Index.Kind kind) {
        Name explicitName = key.name();
        String name = explicitName != null
                ? explicitName.text()
                : key.columns().stream().map(Name::text).collect(Collectors.joining("_", "", "_key"));
        if (table.index(name).isPresent()
                || name.equalsIgnoreCase(Index.primaryKey(fields).name())) {
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS,
                    "Table \"" + table.name() + "\" cannot have another index \"" + name + "\"",
                    (explicitName != null ? explicitName : key.columns().get(0)).position());
        }
        Index index = new Index(name, fields, kind);
        return table.withIndexes(Lists.concat(table.indexes(), List.of(index)));
    }

    TableDefinition withProperties(TableDefinition table, List<TableClauses.Property> properties) {
        BindErrors.requireDistinct(
                properties.stream().map(TableClauses.Property::key).toList(), "Property");
        TableDefinition result = table;
        for (TableClauses.Property property : properties) {
            Name key = property.key();
            if (key.matches(COLOCATE_WITH)) {
                result = BindErrors.at(key.position(), () -> withColocateGroup(table, property.value()));
            } else {
                requireIgnored(key, List.of(COLOCATE_WITH));
            }
        }
        return result;
    }

    public static void requireIgnored(Name property, List<String> others) {
        if (!IGNORED_PROPERTIES.contains(property.lowerCase())) {
            String near = NearNames.suggestion(property.text(), Lists.concat(others, IGNORED_PROPERTIES));
            throw new TenonException(
                    ErrorCode.UNSUPPORTED,
                    "The property \"" + property.text() + "\" is not supported" + near,
                    property.position());
        }
    }

    private static TableDefinition withSortKey(TableDefinition table, TableClauses.Key key, List<Integer> fields) {
        if (!table.layout().sortKey().isEmpty()) {
            throw BindErrors.invalid(
                    "The rows of a table have one order, so it has one PRIMARY KEY or DUPLICATE KEY",
                    key.columns().get(0).position());
        }
        return table.withLayout(
                new Layout(table.layout().partitioning(), table.layout().bucketing(), fields));
    }

    /** Adds the clustered index, and makes its columns NOT NULL. */
    private static TableDefinition withPrimaryKey(TableDefinition table, List<Integer> fields) {
        List<ColumnDefinition> columns = new ArrayList<>(table.columns());
        for (int field : fields) {
            ColumnDefinition column = columns.get(field);
            columns.set(
                    field,
                    new ColumnDefinition(
                            new Field(column.field().name(), column.field().type(), false),
                            column.defaultValue(),
                            column.comment()));
        }
        return table.withColumns(columns).withIndexes(Lists.concat(List.of(Index.primaryKey(fields)), table.indexes()));
    }

    private static TableDefinition withBuckets(TableDefinition table, TableClauses.DistributedBy clause) {
        int count = Bucketing.DEFAULT_COUNT;
        if (clause.buckets() instanceof SqlExpression.NumberLiteral number) {
            count = number.text().matches("\\d{1,9}") ? Integer.parseInt(number.text()) : 0;
            if (count < 1 || count > Bucketing.MAX_COUNT) {
                throw new TenonException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "BUCKETS takes a whole number from 1 to " + Bucketing.MAX_COUNT,
                        number.position());
            }
        }
        return table.withLayout(table.layout()
                .with(new Bucketing(TableElementResolver.keyFieldsOf(table, clause.columns()), count, "")));
    }

    /**
     * Puts the table in a colocate group, or in none if the name is empty. A group exists only as its members, which
     * all have the same bucketing, so checking against one is enough.
     */
    private TableDefinition withColocateGroup(TableDefinition table, String group) {
        Bucketing own = table.layout().bucketing();
        Bucketing joined = new Bucketing(own.fields(), own.count(), group);
        if (!group.isEmpty() && !own.isHashed()) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "A table in a colocate group needs hash buckets: DISTRIBUTED BY HASH(...)");
        }
        SessionCatalog catalog = outerScope.context().catalog();
        Optional<Relation> itself = catalog.find(catalog.layerFor(table.temporary()), table.name());
        catalog.colocateGroup(group)
                .filter(member -> !itself.equals(Optional.of(member)))
                .findFirst()
                .ifPresent(member -> requireSameBucketing(table, member.definition(), group));
        return table.withLayout(table.layout().with(joined));
    }

    private static void requireSameBucketing(TableDefinition table, TableDefinition member, String group) {
        Function<TableDefinition, String> count =
                of -> BindErrors.count(of.layout().bucketing().count(), "bucket");
        Function<TableDefinition, String> types =
                of -> of.types(of.layout().bucketing().fields()).stream()
                        .map(Type::toString)
                        .collect(Collectors.joining(", ", "bucket column types (", ")"));
        List<String> differences = Stream.of(count, types)
                .filter(trait -> !trait.apply(table).equals(trait.apply(member)))
                .map(trait ->
                        "it has " + trait.apply(table) + ", but \"" + member.name() + "\" has " + trait.apply(member))
                .toList();
        if (!differences.isEmpty()) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "Table \"" + table.name() + "\" cannot be in colocate group \"" + group + "\": "
                            + String.join("; ", differences));
        }
    }
}
