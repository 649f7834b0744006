package dev.tenon.bind;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Binds {@code COPY table FROM path} as an INSERT. The keys of JSON are matched by name, and other columns by position. */
final class CopyFromBinder {
    private final OuterScope outerScope;
    private final Statement.CopyFrom copy;
    private final String path;
    private final Map<String, String> options;
    private final String function;

    CopyFromBinder(OuterScope outerScope, Statement.CopyFrom copy) {
        this.outerScope = outerScope;
        this.copy = copy;
        this.path = new OptionBinder(outerScope).text(copy.path());
        this.options = new HashMap<>(new OptionBinder(outerScope).texts(copy.options()));
        Optional.ofNullable(options.remove("null")).ifPresent(text -> options.put("nullstr", text));
        String format = options.remove("format");
        this.function = BindErrors.at(
                copy.path().position(), () -> outerScope.context().files().get().functionFor(path, format));
    }

    BoundStatement bind() {
        Table table = outerScope.table(copy.name(), "COPY");
        return BindErrors.at(
                copy.path().position(),
                () -> new BoundStatement.Insert(table, rows(table.definition()), Set.of(), Statement.Overwrite.NONE));
    }

    private LogicalPlan rows(TableDefinition table) {
        List<Integer> wanted = InsertBinder.targets(table, copy.columns());
        List<String> found = open(Map.of()).fields().stream()
                .filter(field -> !field.isSubfield())
                .map(Field::name)
                .toList();
        boolean byName = function.equals("read_json");
        List<Integer> targets = byName
                ? Lists.filter(
                        wanted,
                        field -> found.stream()
                                .anyMatch(table.fields().get(field).name()::equalsIgnoreCase))
                : wanted;
        if (byName ? targets.isEmpty() : found.size() != targets.size()) {
            throw new TenonException(
                    ErrorCode.INVALID_STATEMENT,
                    "\"%s\" has the columns (%s), but COPY fills %s"
                            .formatted(path, String.join(", ", found), table.names(wanted)));
        }
        List<String> names = byName ? Lists.map(table.fields(targets), Field::name) : found;
        // Text is read as the table's types, so that '007' does not become a number on its way to a VARCHAR.
        TableSource source = open(function.equals("read_parquet") ? Map.of() : Lists.zip(names, table.types(targets)));
        outerScope.analysis().warnings().addAll(source.detection().warnings());
        ColumnFactory columns = outerScope.columns();
        BoundQuery rows = BoundQuery.scanning(source, source.name(), columns)
                .withDistinctNames()
                .selecting(names, columns);
        return new InsertBinder(outerScope)
                .withDefaults(
                        table,
                        targets,
                        rows.castTo(table.types(targets), columns).plan());
    }

    private TableSource open(Map<String, Type> types) {
        BindContext context = outerScope.context();
        return context.files().get().open(function, List.of(path), options, types, Map.of(), context.environment());
    }
}
