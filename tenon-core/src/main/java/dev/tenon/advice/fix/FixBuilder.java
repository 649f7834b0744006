package dev.tenon.advice.fix;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.Table;
import dev.tenon.explain.DefinitionText;
import dev.tenon.setting.Setting;
import dev.tenon.sql.TextEdits;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SourceSpans;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Fix} from setup statements, table rebuilds and edits to the query. It edits the user's text in place,
 * so the rest of the query stays as written.
 */
public final class FixBuilder {
    private static final String SELECT = "SELECT";

    private final QueryAnalysis analysis;
    private final QueryText queryText;
    private final List<String> statements = new ArrayList<>();
    private final Map<String, TableRebuild> rebuilds = new LinkedHashMap<>();
    private final TextEdits edits;
    private final Set<String> newNames = new HashSet<>();

    public FixBuilder(QueryAnalysis analysis) {
        this.analysis = analysis;
        this.queryText = analysis.queryText();
        this.edits = new TextEdits(queryText.parsed().text());
    }

    /** Adds a statement, which runs before any table is rebuilt. */
    public FixBuilder addStatement(String statement) {
        statements.add(statement);
        return this;
    }

    /** Replaces the text of a syntax node. A parenthesized predicate that is an operand keeps its parentheses. */
    public FixBuilder replace(Object node, String text) {
        boolean isOperand = node instanceof SqlExpression.Predicate test
                && queryText.parsed().spans().isParenthesized(test)
                && !isTopLevelConjunct(test);
        return replace(queryText.span(node), isOperand ? "(" + text + ")" : text);
    }

    /** Replaces a span of text. If two edits overlap, the outer one wins. */
    public FixBuilder replace(SourceSpans.Span span, String text) {
        edits.replace(span, text);
        return this;
    }

    /** Replaces a table reference by a table name or a parenthesized query, under the same alias. */
    public FixBuilder replaceTable(TableReference reference, String rows) {
        String alias = DefinitionText.name(reference.alias());
        return replace(
                requireNonNull(reference.item()),
                reference.aliased() || rows.equals(alias) ? rows : rows + " AS " + alias);
    }

    /** Replaces the column's table by a subquery that applies {@code wrapper} to that column. */
    public FixBuilder wrapColumn(ScannedColumn origin, UnaryOperator<String> wrapper) {
        String values = origin.table().source().fields().stream()
                .map(field -> DefinitionText.name(field.name()))
                .map(name ->
                        name.equals(DefinitionText.name(origin.name())) ? wrapper.apply(name) + " AS " + name : name)
                .collect(Collectors.joining(", "));
        return replaceTable(origin.table(), "(SELECT " + values + " FROM " + from(origin.table()) + ")");
    }

    /** Adds a condition to an existing one with AND. */
    public FixBuilder and(SqlExpression expression, String condition) {

        String both = queryText.conjunct(expression) + " AND " + condition;
        return replace(queryText.span(expression), isTopLevelConjunct(expression) ? both : "(" + both + ")");
    }

    public FixBuilder where(QueryBody.Select select, String condition) {
        SqlExpression where = select.where();
        return where == null
                ? replace(select, queryText.text(select) + " WHERE " + condition)
                : replace(queryText.span(where), queryText.conjunct(where) + " AND " + condition);
    }

    /** Changes a setting, or resets it if the value is null. If a SET_VAR hint assigns it, the hint is edited. */
    public FixBuilder set(Setting<?> setting, @Nullable String value) {
        Optional<Hint> hint = queryText.parsed().hints().stream()
                .filter(some -> some.name().equals("SET_VAR")
                        && some.items().stream().anyMatch(item -> setting.name().equalsIgnoreCase(item.word())))
                .findFirst();
        hint.ifPresent(found -> replaceHint(found, HintText.withSetting(found, setting, value)));
        if (hint.isEmpty()
                || (value == null && analysis.sandbox().context().settings().isChanged(setting))) {
            addStatement(
                    value == null
                            ? "RESET " + setting.name()
                            : "SET " + setting.name() + " = " + SqlText.quoted(value, '\''));
        }
        return this;
    }

    public FixBuilder reset(Setting<?> setting) {
        return set(setting, null);
    }

    /** Replaces every occurrence of a hint. Empty text removes it. */
    public FixBuilder replaceHint(Hint hint, String text) {
        OptimizerOverride.hints(analysis).stream()
                .filter(other -> other.text().equals(hint.text()))
                .map(queryText::span)
                .forEach(span -> replace(
                        text.isEmpty()
                                ? HintText.spanToRemove(queryText.parsed().text(), span)
                                : span,
                        text));
        return this;
    }

    /**
     * Builds the fix that adds a hint on the table to the SELECT that reads it. Empty if a comment cannot hold the
     * alias.
     */
    public Optional<Fix> hint(String name, TableReference reference) {
        String hint = name + "(" + DefinitionText.name(reference.alias()) + ")";
        return queryText.selects().stream()
                .filter(select -> !hint.contains("*/"))
                .filter(select -> QueryText.parts(select.from()).stream()
                        .anyMatch(part -> (part instanceof FromItem.Aliased aliased ? aliased.item() : part)
                                .equals(reference.item())))
                .findFirst()
                .map(select -> {
                    String text = queryText.parsed().text();
                    int start = HintText.offset(text, select.position());
                    boolean hasKeyword = text.regionMatches(true, start, SELECT, 0, SELECT.length());
                    int place = hasKeyword ? start + SELECT.length() : start;
                    return replace(
                                    new SourceSpans.Span(place, place),
                                    (hasKeyword ? " /*+ %s */" : "SELECT /*+ %s */ * ").formatted(hint))
                            .build();
                });
    }

    public TableRebuild rebuild(TableReference reference) {
        return rebuilds.computeIfAbsent(
                reference.catalogTable() == null
                        ? from(reference)
                        : DefinitionText.name(reference.catalogTable().name()),
                unused -> new TableRebuild(reference));
    }

    /** The SQL that names the whole table or file set in a FROM clause. */
    public String from(TableReference reference) {
        Table table = reference.catalogTable();
        if (table == null) {
            return queryText.text(requireNonNull(reference.item()));
        }
        // An unqualified name could resolve to a table of the current schema, or to a CTE.
        QualifiedName name = table.name();
        boolean needsSchema = (reference.item() instanceof FromItem.Named named
                        && named.parts().get(named.parts().size() - 1).matches(name.name()))
                ? named.parts().size() > 1
                : analysis.sandbox().catalog().schemas().size() > 1;
        return needsSchema
                ? DefinitionText.name(name.schema()) + "." + DefinitionText.name(name.name())
                : DefinitionText.name(name);
    }

    /** An unused table name, derived from the wanted one. */
    public String newName(String wanted) {
        Predicate<String> taken = name -> newNames.contains(name)
                || analysis.sandbox()
                        .catalog()
                        .relations()
                        .anyMatch(relation -> relation.name().name().equalsIgnoreCase(name));
        String name = TableRebuild.unused(wanted, taken);
        newNames.add(name);
        return DefinitionText.name(name);
    }

    public Fix build() {
        List<String> all = new ArrayList<>(statements);
        DefinitionText definitions =
                new DefinitionText(analysis.sandbox().context().environment().timeZone());
        rebuilds.values().forEach(rebuild -> {
            String from = from(rebuild.table());
            boolean files = rebuild.table().catalogTable() == null;
            String name = files
                    ? newName(rebuild.table()
                            .source()
                            .name()
                            .replaceAll(".*/|\\..*", "")
                            .replaceAll("\\W+", "_")
                            .replaceAll("^_?$", "loaded"))
                    : from;
            all.addAll(rebuild.statements(name, from, definitions));
            analysis.lineage().tables().stream()
                    .filter(reference ->
                            files && reference.item() != null && from(reference).equals(from))
                    .forEach(reference -> replaceTable(reference, name));
        });
        return new Fix(all, edits.isEmpty() ? null : edits.apply());
    }

    /** Whether the expression is a top-level conjunct of an ON or WHERE clause. */
    private boolean isTopLevelConjunct(SqlExpression expression) {
        return queryText.selects().stream().flatMap(FixBuilder::conditions).anyMatch(expression::equals);
    }

    private static Stream<SqlExpression> conditions(QueryBody.Select select) {
        Stream<SqlExpression> on = QueryText.parts(select.from()).stream()
                .flatMap(part -> part instanceof FromItem.Join join && join.condition() instanceof FromItem.On condition
                        ? Stream.of(condition.expression())
                        : Stream.empty());
        return Stream.concat(on, Stream.ofNullable(select.where()))
                .flatMap(expression -> QueryText.conjuncts(expression).stream());
    }
}
