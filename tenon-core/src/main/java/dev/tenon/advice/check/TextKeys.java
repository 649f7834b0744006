package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Origin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.Reshaping;
import dev.tenon.explain.DefinitionText;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text keys that only spell numbers, or that are so long that numbering them pays. */
record TextKeys(QueryAnalysis analysis) {
    private static final int LONG_TEXT = 24;

    List<Finding> find() {
        return Checks.each(TracedKey.all(analysis), this::check);
    }

    private Optional<Finding> check(TracedKey key) {
        if (!analysis.matters(key.rows())
                || !key.ends().stream()
                        .allMatch(end -> end.bare()
                                && end.origin().type().equals(Type.VARCHAR)
                                && end.origin().source().canBeReshaped())) {
            return Optional.empty();
        }
        Origin most = (key.probe().side().rows() >= key.build().side().rows() ? key.probe() : key.build()).origin();
        double length = analysis.probes().averageLength(most.everyRow(), most.column());
        String evidence = Finding.say(
                "%s = %s hashes and compares %s strings of %s characters on average.",
                key.probe().origin(), key.build().origin(), key.rows(), length);
        if (key.ends().stream().map(TracedKey.End::origin).allMatch(this::spellsIntegers)) {
            Draft draft = new Draft(analysis);
            key.ends()
                    .forEach(end -> draft.reshape(end.origin().source())
                            .retype(end.origin().field(), Type.BIGINT));
            return Optional.of(new Finding(
                    Finding.Kind.TEXT_KEYS,
                    key.share(),
                    evidence + " Every one of them is a whole number, with no leading zero.",
                    draft.fix()));
        }
        return length < LONG_TEXT
                ? Optional.empty()
                : Optional.of(new Finding(
                        Finding.Kind.TEXT_KEYS,
                        key.share(),
                        evidence + " A number for each distinct string, kept in both tables, would do.",
                        key.equation(analysis, key.probe())
                                .filter(equation -> Stream.of(equation.one(), equation.other())
                                        .allMatch(this::namesStoredColumn))
                                .map(equation -> numbered(key, equation))
                                .orElse(null)));
    }

    private boolean spellsIntegers(Origin origin) {
        return Reshaping.canRetype(origin)
                && analysis.probes().count(origin.everyRow(), KeyTypes.losesIn(origin.column(), Type.BIGINT)) == 0;
    }

    private boolean namesStoredColumn(SqlExpression term) {
        return analysis.lineage().sources().stream()
                .anyMatch(source -> analysis.written().readsDirectly(term, source));
    }

    /** The numbering's own columns would hide one of the same name. */
    private static String outerName(Draft draft, Origin origin) {
        boolean isHidden = origin.name().matches("(?i)key_(text|number)");
        return (isHidden ? draft.from(origin.source()) + "." : "") + DefinitionText.name(origin.name());
    }

    private Fix numbered(TracedKey key, WrittenQuery.Equation equation) {
        Draft draft = new Draft(analysis);
        String numbers = draft.newName(key.build().origin().name() + "_numbers");
        String strings = key.ends().stream()
                .map(TracedKey.End::origin)
                .map(origin -> "SELECT " + DefinitionText.name(origin.name()) + " FROM " + draft.from(origin.source()))
                .collect(Collectors.joining(" UNION "));
        draft.run("CREATE TABLE " + numbers + " AS SELECT key_text, row_number() OVER () AS key_number\nFROM ("
                + strings + ") AS strings (key_text)");
        for (TracedKey.End end : key.ends()) {
            Origin origin = end.origin();
            Reshaping table = draft.reshape(origin.source());
            int field = table.add(
                    origin.name() + "_number",
                    Type.BIGINT,
                    "(SELECT key_number FROM " + numbers + " WHERE key_text = " + outerName(draft, origin) + ")");
            draft.replace(
                    end.equals(key.probe()) ? equation.one() : equation.other(),
                    origin.source().sql(table.nameOf(field)));
        }
        return draft.fix();
    }
}
