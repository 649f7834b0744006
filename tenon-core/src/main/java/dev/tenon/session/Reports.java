package dev.tenon.session;

import dev.tenon.backend.QueryContext;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.function.ValueText;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.ReportVisitor;
import dev.tenon.setting.Setting;
import dev.tenon.storage.DataFile;
import dev.tenon.storage.StoredTable;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the result rows of SHOW and DESCRIBE. */
record Reports(SessionCatalog catalog, QueryContext context) implements ReportVisitor<List<List<String>>> {

    @Override
    public List<List<String>> visitDescribe(BoundStatement.Describe describe) {
        return describe(describe.fields(), describe.detection());
    }

    @Override
    public List<List<String>> visitShowSchemas(BoundStatement.ShowSchemas show) {
        return catalog.schemas().stream().map(List::of).toList();
    }

    @Override
    public List<List<String>> visitShowTables(BoundStatement.ShowTables show) {
        return catalog.relations(show.schema()).stream()
                .map(relation -> List.of(relation.name().name()))
                .toList();
    }

    @Override
    public List<List<String>> visitShowCreate(BoundStatement.ShowCreate show) {
        return List.of(List.of(new DefinitionText(zone()).of(show.relation())));
    }

    @Override
    public List<List<String>> visitShowLayout(BoundStatement.ShowLayout show) {
        return show.tables().stream()
                .flatMap(table -> switch (show.subject()) {
                    case FILES -> files(table);
                    case PARTITIONS -> partitions(table);
                    case INDEXES -> indexes(table.definition());
                })
                .toList();
    }

    @Override
    public List<List<String>> visitShowVariables(BoundStatement.ShowVariables show) {
        return Setting.all().stream()
                .filter(setting -> matches(setting.name(), show.pattern()))
                .map(setting -> List.of(setting.name(), context.settings().show(setting), setting.description()))
                .toList();
    }

    @Override
    public List<List<String>> visitShowFunctions(BoundStatement.ShowFunctions show) {
        return functions(show.pattern());
    }

    @Override
    public List<List<String>> visitShowRules(BoundStatement.ShowRules show) {
        Set<Rule> disabled = Rule.disabledBy(context.settings());
        return Stream.of(Rule.values())
                .filter(rule -> matches(rule.sqlName(), show.pattern()))
                .map(rule -> List.of(
                        rule.sqlName(),
                        rule.isRequired() ? "required" : disabled.contains(rule) ? "disabled" : "enabled",
                        rule.description()))
                .toList();
    }

    @Override
    public List<List<String>> visitShowStatistics(BoundStatement.ShowStatistics show) {
        return show.tables().stream()
                .flatMap(table -> IntStream.range(0, table.fields().size()).mapToObj(field -> statistics(table, field)))
                .toList();
    }

    /** The file's detected layout is shown in the first row. */
    private static List<List<String>> describe(List<Field> fields, Detection detection) {
        List<List<String>> rows = new ArrayList<>();
        for (Field field : fields) {
            List<String> row =
                    new ArrayList<>(List.of(field.name(), field.type().toString(), yesOrNo(field.nullable())));
            if (!detection.layout().isEmpty()) {
                row.add(Stream.of(
                                rows.isEmpty() ? detection.layout() : null,
                                detection.spellings().get(field.name()))
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ")));
            }
            rows.add(row);
        }
        return rows;
    }

    private List<List<String>> functions(String pattern) {
        return FunctionRegistry.BUILT_IN.entries().stream()
                .flatMap(function -> function.names().stream()
                        .filter(name -> matches(name, pattern))
                        .map(name -> List.of(name, function.kind(), function.usage(), function.description())))
                .sorted(Comparator.comparing(row -> row.get(0)))
                .toList();
    }

    private static Stream<List<String>> files(Table table) {
        return dataFiles(table).stream()
                .map(file -> List.of(
                        file.path(),
                        table.name().toString(),
                        table.definition()
                                .layout()
                                .partitioning()
                                .get(file.tablet().partition())
                                .name(),
                        Integer.toString(file.tablet().bucket()),
                        Long.toString(file.rowCount()),
                        Long.toString(file.byteCount())));
    }

    private Stream<List<String>> partitions(Table table) {
        Partitioning partitioning = table.definition().layout().partitioning();
        Map<Integer, List<DataFile>> files = dataFiles(table).stream()
                .collect(Collectors.groupingBy(file -> file.tablet().partition()));
        return partitioning.partitions().stream()
                .filter(partition -> partitioning.isDeclared())
                .map(partition -> {
                    List<DataFile> own = files.getOrDefault(partition.id(), List.of());
                    return List.of(
                            partition.name(),
                            table.name().toString(),
                            new DefinitionText(zone()).values(table.definition(), partition, null),
                            Long.toString(
                                    own.stream().mapToLong(DataFile::rowCount).sum()),
                            Integer.toString(own.size()));
                });
    }

    private static Stream<List<String>> indexes(TableDefinition table) {
        return table.indexes().stream()
                .map(index -> List.of(
                        index.name(), table.name().toString(), table.names(index.fields()), yesOrNo(index.isUnique())));
    }

    private static List<DataFile> dataFiles(Table table) {
        return table instanceof StoredTable stored ? stored.parts() : List.of();
    }

    private List<String> statistics(TableSource table, int field) {
        Field column = table.fields().get(field);
        ColumnStatistics statistics = table.sample().statistics(field);
        ValueRange range = table.range(field);
        Function<@Nullable Object, String> text =
                value -> value == null ? "" : ValueText.format(column.type(), value, zone());
        String frequent = statistics.frequent().stream()
                .map(value -> text.apply(value.value()) + " (" + percent(value.share()) + ")")
                .collect(Collectors.joining(", "));
        return List.of(
                table.name(),
                column.name(),
                Long.toString(table.rowCount()),
                Long.toString(Math.round(statistics.distinct())),
                percent(statistics.nullShare()),
                text.apply(range.min()),
                text.apply(range.max()),
                table.isUnique(List.of(field)) ? "YES" : statistics.exact() ? "NO" : "UNKNOWN",
                frequent,
                statistics.exact() ? "all rows" : "sample");
    }

    /** With a backslash as the escape, as MySQL users type {@code 'join\_%'}. */
    private boolean matches(String name, String pattern) {
        List<Expression> arguments = Stream.of(name, pattern, "\\")
                .<Expression>map(text -> new Literal(Type.VARCHAR, text))
                .toList();
        return ConstantFolder.evaluate(TypedExpressions.call("ilike", arguments), context.environment())
                .equals(Literal.TRUE);
    }

    private ZoneId zone() {
        return context.environment().timeZone();
    }

    private static String yesOrNo(boolean truth) {
        return truth ? "YES" : "NO";
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
