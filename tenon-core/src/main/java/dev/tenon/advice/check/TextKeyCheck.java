package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.TableRebuild;
import dev.tenon.explain.DefinitionText;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds text join keys that hold only integers, or that are long enough for a surrogate key to pay. */
record TextKeyCheck(QueryAnalysis analysis) {
    private static final int LONG_TEXT = 24;

    List<Finding> find() {
        return Checks.each(TracedKey.all(analysis), this::check);
    }

    private Optional<Finding> check(TracedKey key) {
        if (!analysis.isSignificant(key.rows())
                || !key.operands().stream()
                        .allMatch(operand -> operand.bare()
                                && operand.origin().type().equals(Type.VARCHAR)
                                && operand.origin().table().canBeRebuilt())) {
            return Optional.empty();
        }
        ScannedColumn most =
                (key.probe().side().keyedRows() >= key.build().side().keyedRows() ? key.probe() : key.build()).origin();
        double length = analysis.diagnostics().averageLength(most.fullScan(), most.column());
        String evidence = Finding.sentence(
                "%s = %s hashes and compares %s strings of %s characters on average.",
                key.probe().origin(), key.build().origin(), key.rows(), length);
        if (key.operands().stream().map(TracedKey.Operand::origin).allMatch(this::holdsOnlyIntegers)) {
            FixBuilder builder = new FixBuilder(analysis);
            key.operands()
                    .forEach(operand -> builder.rebuild(operand.origin().table())
                            .retype(operand.origin().field(), Type.BIGINT));
            return Optional.of(new Finding(
                    Finding.Kind.TEXT_KEYS,
                    key.timeShare(),
                    evidence + " Every one of them is a whole number, with no leading zero.",
                    builder.build()));
        }
        return length < LONG_TEXT
                ? Optional.empty()
                : Optional.of(new Finding(
                        Finding.Kind.TEXT_KEYS,
                        key.timeShare(),
                        evidence + " A number for each distinct string, kept in both tables, would do.",
                        key.findEquality(analysis, key.probe())
                                .filter(equality -> Stream.of(equality.one(), equality.other())
                                        .allMatch(this::namesStoredColumn))
                                .map(equality -> surrogateKeyFix(key, equality))
                                .orElse(null)));
    }

    private boolean holdsOnlyIntegers(ScannedColumn origin) {
        return TableRebuild.canRetype(origin)
                && analysis.diagnostics()
                                .count(origin.fullScan(), KeyTypeCheck.failsRoundTrip(origin.column(), Type.BIGINT))
                        == 0;
    }

    private boolean namesStoredColumn(SqlExpression expression) {
        return analysis.lineage().tables().stream()
                .anyMatch(reference -> analysis.queryText().readsDirectly(expression, reference));
    }

    /** The column's name inside the lookup subquery, qualified if a column of the mapping table would shadow it. */
    private static String outerName(FixBuilder builder, ScannedColumn origin) {
        boolean isHidden = origin.name().matches("(?i)key_(text|number)");
        return (isHidden ? builder.from(origin.table()) + "." : "") + DefinitionText.name(origin.name());
    }

    private Fix surrogateKeyFix(TracedKey key, QueryText.Equality equality) {
        FixBuilder builder = new FixBuilder(analysis);
        String numbers = builder.newName(key.build().origin().name() + "_numbers");
        String strings = key.operands().stream()
                .map(TracedKey.Operand::origin)
                .map(origin -> "SELECT " + DefinitionText.name(origin.name()) + " FROM " + builder.from(origin.table()))
                .collect(Collectors.joining(" UNION "));
        builder.addStatement(
                "CREATE TABLE " + numbers + " AS SELECT key_text, row_number() OVER () AS key_number\nFROM (" + strings
                        + ") AS strings (key_text)");
        for (TracedKey.Operand operand : key.operands()) {
            ScannedColumn origin = operand.origin();
            TableRebuild table = builder.rebuild(origin.table());
            int field = table.add(
                    origin.name() + "_number",
                    Type.BIGINT,
                    "(SELECT key_number FROM " + numbers + " WHERE key_text = " + outerName(builder, origin) + ")");
            builder.replace(
                    operand.equals(key.probe()) ? equality.one() : equality.other(),
                    origin.table().sql(table.nameOf(field)));
        }
        return builder.build();
    }
}
