package dev.tenon.bind;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.View;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.format.FileTables;
import dev.tenon.function.Environment;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.BoundStatement.IfExists;
import dev.tenon.sql.FromItem;
import dev.tenon.sql.Name;
import dev.tenon.sql.Query;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.Statement;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds one statement. Every error that it throws has a position, and it changes nothing in the catalog. */
public final class Binder {
    private final Binding binding;
    private final Surroundings surroundings;

    /** {@code parameters} are the values of the statement's {@code ?}, in order. */
    public Binder(
            Catalog catalog,
            String currentSchema,
            FileTables files,
            Environment environment,
            ColumnFactory columns,
            List<Literal> parameters,
            HintLog hints) {
        SharedPlans sharedPlans = new SharedPlans();
        this.binding = new Binding(
                catalog, files, environment, columns, parameters, sharedPlans, new HintBinder(hints, sharedPlans));
        this.surroundings = Surroundings.ofStatement(binding, currentSchema);
    }

    public BoundStatement bind(Statement statement) {
        if (statement instanceof Statement.Select select) {
            return result(query(select.query()));
        } else if (statement instanceof Statement.Explain explain) {
            return new BoundStatement.Explain(result(query(explain.query())), explain.analyze(), explain.json());
        } else if (statement instanceof Statement.Insert insert) {
            return new InsertBinder(surroundings).bind(insert);
        } else if (statement instanceof Statement.Copy copy) {
            BoundQuery rows = storable(query(copy.query()));
            return new BoundStatement.Copy(result(rows), copy.path(), new Options(surroundings).texts(copy.options()));
        } else if (statement instanceof Statement.Describe describe) {
            return new BoundStatement.Describe(describe(describe.subject()));
        } else if (statement instanceof Statement.ShowTables show) {
            Name schema = show.schema();
            return new BoundStatement.ShowTables(schema == null ? surroundings.schema() : existingSchema(schema));
        } else if (statement instanceof Statement.ShowVariables show) {
            return new BoundStatement.ShowVariables(show.pattern());
        } else if (statement instanceof Statement.ShowStatistics show) {
            return new BoundStatement.ShowStatistics(sources(show.table()));
        } else if (statement instanceof Statement.Analyze analyze) {
            return new BoundStatement.Analyze(sources(analyze.table()));
        } else if (statement instanceof Statement.SetVariable set) {
            return new BoundStatement.SetVariable(set.name().text(), set.value());
        } else if (statement instanceof Statement.ResetVariable reset) {
            return new BoundStatement.ResetVariable(reset.name().text());
        } else if (statement instanceof Statement.Use use) {
            return new BoundStatement.Use(existingSchema(use.schema()));
        }
        return definition(statement);
    }

    private BoundStatement definition(Statement statement) {
        if (statement instanceof Statement.CreateTable create) {
            return createTable(create);
        } else if (statement instanceof Statement.CreateTableAs create) {
            Statement.Creation creation = create.creation();
            BoundStatement.Query rows = result(storable(query(create.query()).renamed(creation.columns())));
            return new BoundStatement.CreateTable(
                    nameToCreate(creation, false), rows.fields(), rows.plan(), ifExists(creation));
        } else if (statement instanceof Statement.CreateView create) {
            return createView(create);
        } else if (statement instanceof Statement.CreateSchema create) {
            return new BoundStatement.CreateSchema(create.name().text(), create.ifNotExists());
        } else if (statement instanceof Statement.DropRelation drop) {
            return drop(drop);
        }
        Statement.DropSchema drop = (Statement.DropSchema) statement;
        String schema = drop.ifExists() ? drop.name().text() : existingSchema(drop.name());
        return new BoundStatement.DropSchema(schema, drop.ifExists(), drop.cascade());
    }

    private String existingSchema(Name name) {
        return Errors.at(name.position(), () -> binding.catalog().schemaNamed(name.text()));
    }

    private BoundQuery query(Query query) {
        return new QueryBinder(surroundings).bind(query);
    }

    private BoundStatement.Query result(BoundQuery query) {
        return new BoundStatement.Query(binding.sharedPlans().around(query.plan()), query.names());
    }

    /** A table or file needs distinct names, and has no type for a bare NULL. */
    private BoundQuery storable(BoundQuery query) {
        List<Type> types = query.types().stream()
                .map(type -> type.equals(Type.NULL) ? Type.INTEGER : type)
                .toList();
        return query.castTo(types, binding.columns()).withDistinctNames();
    }

    private List<Field> describe(FromItem subject) {
        if (subject instanceof FromItem.Derived derived) {
            return result(query(derived.query())).fields();
        }
        BoundTable table = new FromBinder(surroundings).bind(subject);
        if (table.plan() instanceof LogicalPlan.Scan scan) {
            return scan.source().fields();
        }
        return table.scope().entries().stream()
                .map(entry -> new Field(entry.name(), entry.column().type()))
                .toList();
    }

    /** A table, or those that a view reads. */
    private List<TableSource> sources(FromItem table) {
        LogicalPlan plan = binding.sharedPlans()
                .around(new FromBinder(surroundings).bind(table).plan());
        return LogicalPlans.nodes(plan).stream()
                .flatMap(node -> node instanceof LogicalPlan.Scan scan ? Stream.of(scan.source()) : Stream.empty())
                .distinct()
                .toList();
    }

    private BoundStatement createTable(Statement.CreateTable create) {
        Errors.requireDistinct(
                create.columns().stream().map(Statement.ColumnDefinition::name).toList(), "Column");
        List<Field> fields = create.columns().stream()
                .map(column -> new Field(column.name().text(), column.type(), column.nullable()))
                .toList();
        return new BoundStatement.CreateTable(
                nameToCreate(create.creation(), false), fields, null, ifExists(create.creation()));
    }

    private BoundStatement createView(Statement.CreateView create) {
        if (SqlParser.parameterCount(create.sql()) > 0) {
            throw Errors.invalid(
                    "A view cannot hold a parameter", create.query().position());
        }
        QualifiedName name = nameToCreate(create.creation(), true);
        BoundQuery query = new QueryBinder(surroundings.inView(name, surroundings.schema()))
                .bind(create.query())
                .renamed(create.creation().columns())
                .withDistinctNames();
        View view = new View(name, result(query).fields(), create.sql(), surroundings.schema());
        return new BoundStatement.CreateView(view, ifExists(create.creation()));
    }

    private QualifiedName nameToCreate(Statement.Creation creation, boolean view) {
        QualifiedName name = surroundings.qualify(creation.name());
        Position position = creation.name().get(0).position();
        try {
            binding.catalog().checkCanAdd(name, ifExists(creation) != IfExists.FAIL);
        } catch (TenonException error) {
            throw error.at(position);
        }
        if (creation.orReplace()) {
            requireKind(name, view, position);
        }
        return name;
    }

    private static IfExists ifExists(Statement.Creation creation) {
        if (creation.orReplace()) {
            return IfExists.REPLACE;
        }
        return creation.ifNotExists() ? IfExists.SKIP : IfExists.FAIL;
    }

    private BoundStatement drop(Statement.DropRelation drop) {
        QualifiedName name = drop.ifExists()
                ? surroundings.qualify(drop.name())
                : surroundings.relation(drop.name()).name();
        requireKind(name, drop.view(), drop.name().get(0).position());
        return new BoundStatement.DropRelation(name, drop.ifExists());
    }

    /** Keeps a statement about a view from destroying a table of that name, and the other way round. */
    private void requireKind(QualifiedName name, boolean view, Position position) {
        Optional<Relation> existing = binding.catalog().find(name);
        if (existing.isPresent() && (existing.get() instanceof View) != view) {
            String kinds = view ? "a table, not a view" : "a view, not a table";
            throw Errors.invalid("\"" + name + "\" is " + kinds, position);
        }
    }
}
