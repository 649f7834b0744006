package dev.tenon.advice.fix;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.study.Origin;
import dev.tenon.advice.study.Study;
import dev.tenon.advice.study.TableRead;
import dev.tenon.advice.study.WrittenQuery;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.Table;
import dev.tenon.explain.DefinitionText;
import dev.tenon.setting.Setting;
import dev.tenon.sql.FromItem;
import dev.tenon.sql.Hint;
import dev.tenon.sql.QueryBody;
import dev.tenon.sql.Spans;
import dev.tenon.sql.Term;
import java.util.ArrayList;
import java.util.Comparator;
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

/** A fix in the making. It edits the user's own text, so that all else in the query stays as they wrote it. */
public final class Draft {
    private static final String SELECT = "SELECT";

    private final Study study;
    private final WrittenQuery written;
    private final List<String> statements = new ArrayList<>();
    private final Map<String, Reshaping> reshapings = new LinkedHashMap<>();
    private final Map<Spans.Span, String> edits = new LinkedHashMap<>();
    private final Set<String> newNames = new HashSet<>();

    public Draft(Study study) {
        this.study = study;
        this.written = study.written();
    }

    /** It runs before any table is reshaped. */
    public Draft run(String statement) {
        statements.add(statement);
        return this;
    }

    public Draft replace(Object node, String text) {
        return replace(written.span(node), text);
    }

    /** Of two edits that overlap, the outer one counts. */
    public Draft replace(Spans.Span span, String text) {
        edits.put(span, text);
        return this;
    }

    /** Puts a table or a query in parentheses in the place of a source, under the same alias. */
    public Draft replaceSource(TableRead source, String rows) {
        String alias = DefinitionText.name(source.alias());
        return replace(
                requireNonNull(source.item()), source.aliased() || rows.equals(alias) ? rows : rows + " AS " + alias);
    }

    /** Has the query read a source with another value in one column. */
    public Draft readAs(Origin origin, UnaryOperator<String> form) {
        String values = origin.source().rows().fields().stream()
                .map(field -> DefinitionText.name(field.name()))
                .map(name -> name.equals(DefinitionText.name(origin.name())) ? form.apply(name) + " AS " + name : name)
                .collect(Collectors.joining(", "));
        return replaceSource(origin.source(), "(SELECT " + values + " FROM " + from(origin.source()) + ")");
    }

    /** Adds a condition beside one that is there. */
    public Draft and(Term term, String condition) {
        boolean standsAlone =
                written.selects().stream().flatMap(Draft::conditions).anyMatch(term::equals);
        String both = written.conjunct(term) + " AND " + condition;
        return replace(term, standsAlone ? both : "(" + both + ")");
    }

    public Draft where(QueryBody.Select select, String condition) {
        Term where = select.where();
        return where == null
                ? replace(select, written.text(select) + " WHERE " + condition)
                : replace(where, written.conjunct(where) + " AND " + condition);
    }

    /** A setting that a hint has changed is changed there. */
    public Draft set(Setting<?> setting, @Nullable String value) {
        Optional<Hint> hint = written.parsed().hints().stream()
                .filter(some -> some.name().equals("SET_VAR")
                        && some.items().stream().anyMatch(item -> setting.name().equalsIgnoreCase(item.word())))
                .findFirst();
        hint.ifPresent(found -> replaceHint(found, HintText.assigning(found, setting, value)));
        if (hint.isEmpty()
                || (value == null && study.sandbox().context().settings().isChanged(setting))) {
            run(
                    value == null
                            ? "RESET " + setting.name()
                            : "SET " + setting.name() + " = " + SqlText.quoted(value, '\''));
        }
        return this;
    }

    public Draft reset(Setting<?> setting) {
        return set(setting, null);
    }

    public Draft replaceHint(Hint hint, String text) {
        HintText.places(written.parsed().text(), hint, text.isEmpty()).forEach(span -> replace(span, text));
        return this;
    }

    /** Gives a hint to the SELECT that reads the source. */
    public Draft hint(TableRead source, String hint) {
        written.selects().stream()
                .filter(select -> WrittenQuery.parts(select.from()).stream()
                        .anyMatch(part -> (part instanceof FromItem.Aliased aliased ? aliased.item() : part)
                                .equals(source.item())))
                .findFirst()
                .ifPresent(select -> {
                    String text = written.parsed().text();
                    int start = HintText.offset(text, select.position());
                    boolean hasKeyword = text.regionMatches(true, start, SELECT, 0, SELECT.length());
                    int place = hasKeyword ? start + SELECT.length() : start;
                    replace(
                            new Spans.Span(place, place),
                            (hasKeyword ? " /*+ %s */" : "SELECT /*+ %s */ * ").formatted(hint));
                });
        return this;
    }

    public Reshaping reshape(TableRead source) {
        return reshapings.computeIfAbsent(from(source), unused -> new Reshaping(source));
    }

    /** What FROM takes to read all of a source. */
    public String from(TableRead source) {
        Table table = source.table();
        return table == null ? written.text(requireNonNull(source.item())) : DefinitionText.name(table.name());
    }

    /** A name like the wanted one, that no table or view has. */
    public String newName(String wanted) {
        Predicate<String> taken = name -> newNames.contains(name)
                || study.sandbox()
                        .catalog()
                        .relations()
                        .anyMatch(relation -> relation.name().name().equalsIgnoreCase(name));
        String name = Reshaping.unused(wanted, taken);
        newNames.add(name);
        return DefinitionText.name(name);
    }

    public Fix fix() {
        List<String> all = new ArrayList<>(statements);
        DefinitionText definitions =
                new DefinitionText(study.sandbox().context().environment().timeZone());
        reshapings.forEach((from, reshaping) -> {
            boolean files = reshaping.source().table() == null;
            String name = files
                    ? newName(reshaping
                            .source()
                            .rows()
                            .name()
                            .replaceAll(".*/|\\..*", "")
                            .replaceAll("\\W+", "_")
                            .replaceAll("^_?$", "loaded"))
                    : from;
            all.addAll(reshaping.statements(name, from, definitions));
            study.lineage().sources().stream()
                    .filter(source ->
                            files && source.item() != null && from(source).equals(from))
                    .forEach(source -> replaceSource(source, name));
        });
        return new Fix(all, edits.isEmpty() ? null : edited());
    }

    private String edited() {
        String text = written.parsed().text();
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Spans.Span span : edits.keySet().stream()
                .sorted(Comparator.comparingInt(Spans.Span::start).thenComparingInt(span -> -span.end()))
                .toList()) {
            if (span.start() >= done) {
                result.append(text, done, span.start()).append(edits.get(span));
                done = span.end();
            }
        }
        return result.append(text, done, text.length()).toString();
    }

    private static Stream<Term> conditions(QueryBody.Select select) {
        Stream<Term> on = WrittenQuery.parts(select.from()).stream()
                .flatMap(part -> part instanceof FromItem.Join join && join.condition() instanceof FromItem.On condition
                        ? Stream.of(condition.term())
                        : Stream.empty());
        return Stream.concat(on, Stream.ofNullable(select.where()))
                .flatMap(term -> WrittenQuery.conjuncts(term).stream());
    }
}
