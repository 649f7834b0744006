package dev.tenon.bind.scope;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Name;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A bound query: a plan whose columns are exactly the query's output, and their names. */
public record BoundQuery(LogicalPlan plan, List<String> names) {
    /** A full scan of a source. {@code alias} labels the scan in plans. */
    public static BoundQuery scanning(TableSource source, String alias, ColumnFactory factory) {
        List<Field> fields = source.fields();
        List<Integer> positions = IntStream.range(0, fields.size()).boxed().toList();
        List<Column> columns = positions.stream()
                .map(position -> {
                    Field field = fields.get(position);
                    return source.hasProvisionalType(position)
                            ? factory.createProvisional(field.name(), field.type())
                            : factory.create(field.name(), field.type());
                })
                .toList();
        return new BoundQuery(
                new LogicalScan(source, new Alias(alias, factory.nextId()), columns, positions),
                fields.stream().map(Field::name).toList());
    }

    public List<Type> types() {
        return plan.columns().stream().map(Column::type).toList();
    }

    /** Renames the first columns. */
    public BoundQuery renamed(List<Name> aliases) {
        if (aliases.size() > names.size()) {
            throw BindErrors.invalid(
                    BindErrors.count(aliases.size(), "name") + " are given for "
                            + BindErrors.count(names.size(), "column"),
                    aliases.get(names.size()).position());
        }
        BindErrors.requireDistinct(aliases, "Column");
        List<String> given = aliases.stream().map(Name::text).toList();
        return new BoundQuery(plan, Lists.concat(given, names.subList(given.size(), names.size())));
    }

    /** Makes repeated names unique with a suffix: {@code a, a_1, a_2}. */
    public BoundQuery withDistinctNames() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String candidate = name;
            for (int repeat = 1; !taken.add(candidate); repeat++) {
                candidate = name + "_" + repeat;
            }
            distinct.add(candidate);
        }
        return new BoundQuery(plan, List.copyOf(distinct));
    }

    public BoundQuery castTo(List<Type> types, ColumnFactory factory) {
        return castTo(types, (value, position) -> TypedExpressions.cast(value, types.get(position), false), factory);
    }

    /**
     * Applies {@code cast} to each column and its index. Where a column is a literal, the literal is cast instead,
     * since a parameter may have an exact form for the target type.
     */
    public BoundQuery castTo(
            List<Type> types, BiFunction<Expression, Integer, Expression> cast, ColumnFactory factory) {
        Projection projection = new Projection(plan, factory);
        List<Column> columns = plan.columns();
        for (int i = 0; i < columns.size(); i++) {
            Expression value = !columns.get(i).type().equals(types.get(i))
                            && plan instanceof LogicalProject project
                            && project.assignments().get(i).value() instanceof Literal constant
                    ? constant
                    : columns.get(i);
            projection.add(cast.apply(value, i), names.get(i));
        }
        return new BoundQuery(projection.plan(), names);
    }

    /** Projects the columns with these names, and NULL for each name that the query lacks. */
    public BoundQuery selecting(List<String> wanted, ColumnFactory factory) {
        Map<String, Expression> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        plan.columns().forEach(column -> values.put(names.get(values.size()), column));
        Projection projection = new Projection(plan, factory);
        wanted.forEach(name -> projection.add(values.getOrDefault(name, Literal.nullOf(Type.NULL)), name));
        return new BoundQuery(projection.plan(), wanted);
    }

    /**
     * Prepares the output for a table or file, which needs distinct names and has no NULL type. An all-NULL column of a
     * file becomes VARCHAR, which can hold any later value, and a NULL literal INTEGER.
     */
    public BoundQuery storable(ColumnFactory factory) {
        return castTo(
                        plan.columns().stream()
                                .map(column -> column.type().rewrite(type -> storable(type, column)))
                                .toList(),
                        factory)
                .withDistinctNames();
    }

    private Type storable(Type type, Column column) {
        if (type.isUnnamedStruct()) {
            return Type.struct(IntStream.range(0, type.fields().size())
                    .mapToObj(index -> new Field("element" + (index + 1), type.field(index)))
                    .toList());
        }
        return !type.equals(Type.NULL) ? type : isScanned(column) ? Type.VARCHAR : Type.INTEGER;
    }

    private boolean isScanned(Column column) {
        return LogicalPlans.nodes(plan).stream()
                .anyMatch(node ->
                        node instanceof LogicalScan scan && scan.columns().contains(column));
    }

    /** This query as a complete statement, under the definitions of the CTEs that it reads. */
    public BoundStatement.Query asResult(CteDefinitions ctes) {
        return new BoundStatement.Query(ctes.wrap(plan), names);
    }
}
