package dev.tenon.advice.fix;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.Sandbox;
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

/** Something by which the user overruled the optimizer, and the fix that takes it back. */
public record Steering(String description, boolean isHint, Fix undo) {
    /** Hints that were used, STRAIGHT_JOINs, and settings that are not at their defaults. */
    public static List<Steering> all(QueryAnalysis analysis) {
        List<Steering> all = new ArrayList<>();
        Set<String> used = analysis.trial().query().hints().stream()
                .filter(outcome -> outcome.status() == HintLog.Status.USED)
                .map(HintLog.Outcome::hint)
                .collect(Collectors.toSet());
        for (Hint hint : hints(analysis)) {
            if (used.remove(hint.text()) && !hint.name().equals("SET_VAR")) {
                all.add(new Steering(
                        "the hint " + hint.text(),
                        true,
                        new Draft(analysis).replaceHint(hint, "").fix()));
            }
        }
        List<FromItem.Join> straight = joins(analysis)
                .filter(join -> join.straight() && analysis.written().has(join))
                .toList();
        if (!straight.isEmpty()) {
            Draft draft = new Draft(analysis);
            straight.forEach(
                    join -> draft.replace(join, analysis.written().text(join).replaceAll("(?i)STRAIGHT_JOIN", "JOIN")));
            all.add(new Steering("STRAIGHT_JOIN", true, draft.fix()));
        }
        for (Setting<?> setting : Setting.steeringJoins()) {
            if (isChanged(analysis, setting)) {
                Fix undo = new Draft(analysis).reset(setting).fix();
                all.add(new Steering(
                        setting.name() + " = " + analysis.settings().show(setting), undo.query() != null, undo));
            }
        }
        return all;
    }

    /** The first whose undoing gives a plan that is as wanted. */
    public static Optional<Steering> behind(QueryAnalysis analysis, Predicate<PlannedQuery> cured) {
        return all(analysis).stream()
                .filter(steering -> cured.test(plan(analysis, steering.undo())))
                .findFirst();
    }

    public static boolean isChanged(QueryAnalysis analysis, Setting<?> setting) {
        return !analysis.settings().get(setting).equals(Settings.DEFAULTS.get(setting));
    }

    /** Those in comments, and those in brackets after JOIN. */
    public static List<Hint> hints(QueryAnalysis analysis) {
        return Stream.concat(
                        analysis.written().parsed().hints().stream(),
                        joins(analysis)
                                .filter(analysis.written()::has)
                                .flatMap(join -> Stream.ofNullable(join.distribution())))
                .toList();
    }

    /** For a fix that makes no table. */
    public static PlannedQuery plan(QueryAnalysis analysis, Fix fix) {
        try (Sandbox fork = analysis.sandbox().fork()) {
            fix.statements().forEach(fork::execute);
            return fork.plan(fix.queryOr(analysis.written().parsed().text()));
        }
    }

    private static Stream<FromItem.Join> joins(QueryAnalysis analysis) {
        return analysis.written().sourceMap().items().stream()
                .filter(FromItem.Join.class::isInstance)
                .map(FromItem.Join.class::cast);
    }
}
