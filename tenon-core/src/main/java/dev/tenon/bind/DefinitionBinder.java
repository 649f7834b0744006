package dev.tenon.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.expression.MacroBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.catalog.Macro;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.SessionCatalog.Layer;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.View;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.Statement;
import dev.tenon.sql.tree.Statement.ObjectKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Binds CREATE and DROP of tables, views and schemas. */
final class DefinitionBinder {
    private final OuterScope outerScope;
    private final SessionCatalog catalog;

    DefinitionBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
        this.catalog = outerScope.context().catalog();
    }

    BoundStatement bind(Statement.CreateTable create) {
        return bindCreate(create.creation(), ObjectKind.TABLE, name -> createTable(name, create));
    }

    BoundStatement bind(Statement.CreateTableLike create) {
        TableDefinition model = outerScope.table(create.source(), "LIKE").definition();
        return bindCreate(
                create.creation(),
                ObjectKind.TABLE,
                name -> new BoundStatement.CreateTable(
                        layerOf(create.creation()),
                        new TableDefinition(
                                name,
                                model.columns(),
                                model.layout(),
                                model.indexes(),
                                model.comment(),
                                create.creation().temporary()),
                        null));
    }

    BoundStatement bind(Statement.CreateView create) {
        return bindCreate(create.creation(), ObjectKind.VIEW, name -> createView(name, create));
    }

    BoundStatement bind(Statement.CreateMacro create) {
        return bindCreate(create.creation(), ObjectKind.MACRO, name -> {
            MacroBinder.check(create, outerScope);
            return new BoundStatement.Define(
                    layerOf(create.creation()),
                    new Macro(name, create.sql(), create.creation().temporary()));
        });
    }

    BoundStatement bind(Statement.CreateSequence create) {
        Map<String, Long> options = create.options();
        long increment = options.getOrDefault("increment", 1L);
        long min = options.getOrDefault(
                "minvalue", increment > 0 ? Math.min(1, options.getOrDefault("start", 1L)) : Long.MIN_VALUE);
        long max = options.getOrDefault(
                "maxvalue", increment > 0 ? Long.MAX_VALUE : Math.max(-1, options.getOrDefault("start", -1L)));
        long start = options.getOrDefault("start", increment > 0 ? min : max);
        if (increment == 0 || start < min || start > max) {
            throw BindErrors.invalid(
                    "A sequence needs an INCREMENT other than 0, and a START from its MINVALUE to its MAXVALUE",
                    create.creation().name().get(0).position());
        }
        return bindCreate(
                create.creation(),
                ObjectKind.SEQUENCE,
                name -> new BoundStatement.Define(
                        layerOf(create.creation()),
                        new Sequence(
                                name,
                                UUID.randomUUID().toString(),
                                start,
                                increment,
                                min,
                                max,
                                create.cycles(),
                                0,
                                create.creation().temporary())));
    }

    BoundStatement bind(Statement.CreateSchema create) {
        String name = create.name().text();
        if (!create.ifNotExists()) {
            outerScope.requireLocal(name, "CREATE SCHEMA", create.name().position());
        }
        return create.ifNotExists() && catalog.shared().hasSchema(name)
                ? new BoundStatement.Skip()
                : new BoundStatement.CreateSchema(name);
    }

    BoundStatement bind(Statement.DropRelation drop) {
        QualifiedName name = keyOf(drop.kind(), outerScope.qualify(drop.name()));
        Position position = drop.name().get(0).position();
        Optional<Relation> found = catalog.find(name);
        if (found.isEmpty() && drop.ifExists()) {
            return new BoundStatement.Skip();
        } else if (found.isEmpty() && (drop.kind() == ObjectKind.MACRO || drop.kind() == ObjectKind.SEQUENCE)) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no " + lowerCase(drop.kind()) + " \"" + Name.dotted(drop.name()) + "\"",
                    position);
        }
        outerScope.requireLocal(name.schema(), "DROP", position);
        if (found.orElse(null) instanceof Sequence sequence) {
            requireUnused(sequence, position);
        }
        return new BoundStatement.DropRelation(
                requireKind(found.orElseGet(() -> outerScope.relation(drop.name())), drop.kind(), position));
    }

    BoundStatement bind(Statement.DropSchema drop) {
        outerScope.requireLocal(
                drop.name().text(), "DROP SCHEMA; write DETACH", drop.name().position());
        return drop.ifExists() && !catalog.hasSchema(drop.name().text())
                ? new BoundStatement.Skip()
                : new BoundStatement.DropSchema(outerScope.existingSchema(drop.name()), drop.cascade());
    }

    private BoundStatement bindCreate(
            Statement.Creation creation, ObjectKind kind, Function<QualifiedName, BoundStatement> binder) {
        QualifiedName qualified = keyOf(kind, outerScope.qualify(creation.name()));
        Position position = creation.name().get(0).position();
        outerScope.requireLocal(qualified.schema(), "CREATE", position);
        SessionCatalog home = creation.temporary() ? catalog : catalog.shared();
        QualifiedName name = new QualifiedName(
                BindErrors.at(position, () -> home.schemaNamed(qualified.schema())), qualified.name());
        Relation existing = catalog.find(layerOf(creation), name).orElse(null);
        if (existing != null && creation.ifNotExists()) {
            return new BoundStatement.Skip();
        } else if (existing != null && !creation.orReplace()) {
            throw new TenonException(ErrorCode.ALREADY_EXISTS, "\"" + name + "\" already exists", position);
        } else if (existing != null && !requireKind(existing, kind, position).temporary() && creation.temporary()) {
            throw BindErrors.invalid(
                    "\"" + name + "\" is not temporary, so nothing temporary may replace it; drop it first", position);
        }
        return binder.apply(name);
    }

    private void requireUnused(Sequence sequence, Position position) {
        Sequence.NextValue next = new Sequence.NextValue(sequence.name());
        catalog.tables()
                .filter(table ->
                        table.definition().columns().stream().anyMatch(column -> next.equals(column.defaultValue())))
                .findFirst()
                .ifPresent(table -> {
                    throw BindErrors.invalid(
                            "A column of \"" + table.name()
                                    + "\" takes its default from this sequence; drop the table first",
                            position);
                });
    }

    private Layer layerOf(Statement.Creation creation) {
        return catalog.layerFor(creation.temporary());
    }

    private BoundStatement createTable(QualifiedName name, Statement.CreateTable create) {
        LayoutBinder layouts = new LayoutBinder(outerScope);
        Query query = create.query();
        if (create.columns().isEmpty()) {
            BoundStatement.Query rows = new QueryBinder(outerScope)
                    .bind(requireNonNull(query))
                    .renamed(create.creation().columns())
                    .storable(outerScope.columns())
                    .asResult(outerScope.analysis().ctes());
            TableDefinition plain =
                    TableDefinition.plain(name, rows.fields(), create.creation().temporary());
            return new BoundStatement.CreateTable(
                    layerOf(create.creation()), layouts.bind(plain, create.clauses()), rows.plan());
        }
        BindErrors.requireDistinct(
                create.columns().stream().map(Statement.ColumnDefinition::name).toList(), "Column");
        TableDefinition plain = TableDefinition.plain(
                        name, List.of(), create.creation().temporary())
                .withColumns(create.columns().stream().map(layouts::column).toList());
        TableDefinition table = layouts.bind(plain, create.clauses());
        return new BoundStatement.CreateTable(
                layerOf(create.creation()),
                table,
                query == null ? null : new InsertBinder(outerScope).rows(table, List.of(), query));
    }

    private BoundStatement createView(QualifiedName name, Statement.CreateView create) {
        if (SqlParser.parameterCount(create.sql()) > 0) {
            throw BindErrors.invalid(
                    "A view cannot hold a parameter", create.query().position());
        }
        View draft = new View(
                name,
                List.of(),
                create.sql(),
                outerScope.schema(),
                List.of(),
                null,
                create.creation().temporary());
        BoundQuery query = new QueryBinder(outerScope.inView(draft))
                .bind(create.query())
                .renamed(create.creation().columns())
                .withDistinctNames();
        return new BoundStatement.Define(
                layerOf(create.creation()),
                new View(
                        name,
                        query.asResult(outerScope.analysis().ctes()).fields(),
                        draft.sql(),
                        draft.defaultSchema(),
                        outerScope.analysis().viewDependencies().stream()
                                .sorted(Comparator.comparing(seen -> seen.name().toString()))
                                .toList(),
                        null,
                        draft.temporary()));
    }

    /** Keeps a statement on a view from dropping a table of that name, and vice versa. */
    private static Relation requireKind(Relation existing, ObjectKind kind, Position position) {
        ObjectKind found = existing instanceof View
                ? ObjectKind.VIEW
                : existing instanceof Macro
                        ? ObjectKind.MACRO
                        : existing instanceof Sequence ? ObjectKind.SEQUENCE : ObjectKind.TABLE;
        if (found != kind) {
            throw BindErrors.invalid(
                    "\"%s\" is a %s, not a %s".formatted(existing.name(), lowerCase(found), lowerCase(kind)), position);
        }
        return existing;
    }

    static Relation withRows(Relation relation, Position position) {
        return relation.hasRows() ? relation : requireKind(relation, ObjectKind.TABLE, position);
    }

    private static QualifiedName keyOf(ObjectKind kind, QualifiedName name) {
        return kind == ObjectKind.MACRO ? Macro.key(name) : name;
    }

    private static String lowerCase(ObjectKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
