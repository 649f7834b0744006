package dev.tenon.advice.fix;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.plan.HintLog;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Hint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A hint or setting by which the user overrides the optimizer, and the fix that removes it. */
public record OptimizerOverride(String description, boolean isHint, Fix undo) {
    /** Hints that were used, STRAIGHT_JOINs, and settings that are not at their defaults. */
    public static List<OptimizerOverride> all(QueryAnalysis analysis) {
        List<OptimizerOverride> all = new ArrayList<>();
        Set<String> used = analysis.trial().query().hints().stream()
                .filter(outcome -> outcome.status() == HintLog.Status.USED)
                .map(HintLog.Outcome::hint)
                .collect(Collectors.toSet());
        for (Hint hint : hints(analysis)) {
            if (used.remove(hint.text()) && !hint.name().equals("SET_VAR")) {
                all.add(new OptimizerOverride(
                        "the hint " + hint.text(),
                        true,
                        new FixBuilder(analysis).replaceHint(hint, "").build()));
            }
        }
        List<FromItem.Join> straight = joins(analysis)
                .filter(join -> join.straight() && analysis.queryText().has(join))
                .toList();
        if (!straight.isEmpty()) {
            FixBuilder builder = new FixBuilder(analysis);
            straight.forEach(join ->
                    builder.replace(join, analysis.queryText().text(join).replaceAll("(?i)STRAIGHT_JOIN", "JOIN")));
            all.add(new OptimizerOverride("STRAIGHT_JOIN", true, builder.build()));
        }
        for (Setting<?> setting : Setting.steeringJoins()) {
            if (isChanged(analysis, setting)) {
                Fix undo = new FixBuilder(analysis).reset(setting).build();
                all.add(new OptimizerOverride(
                        setting.name() + " = " + analysis.settings().show(setting), undo.query() != null, undo));
            }
        }
        return all;
    }

    /** The first override whose removal gives a plan that passes the test. */
    public static Optional<OptimizerOverride> findCause(QueryAnalysis analysis, Predicate<PlannedQuery> isFixed) {
        return all(analysis).stream()
                .filter(override -> isFixed.test(plan(analysis, override.undo())))
                .findFirst();
    }

    public static boolean isChanged(QueryAnalysis analysis, Setting<?> setting) {
        return !analysis.settings().get(setting).equals(Settings.DEFAULTS.get(setting));
    }

    /** The query's hints: those in comments, and those in brackets after JOIN. */
    public static List<Hint> hints(QueryAnalysis analysis) {
        return Stream.concat(
                        analysis.queryText().parsed().hints().stream(),
                        joins(analysis)
                                .filter(analysis.queryText()::has)
                                .flatMap(join -> Stream.ofNullable(join.distribution())))
                .toList();
    }

    /** Plans the query with a fix applied. The fix must create no table. */
    public static PlannedQuery plan(QueryAnalysis analysis, Fix fix) {
        return analysis.sandbox()
                .planAfter(
                        fix.statements(),
                        fix.queryOr(analysis.queryText().parsed().text()));
    }

    private static Stream<FromItem.Join> joins(QueryAnalysis analysis) {
        return analysis.queryText().sourceMap().items().stream()
                .filter(FromItem.Join.class::isInstance)
                .map(FromItem.Join.class::cast);
    }
}
