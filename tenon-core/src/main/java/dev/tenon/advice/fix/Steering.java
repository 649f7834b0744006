package dev.tenon.advice.fix;

import dev.tenon.advice.analysis.Study;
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
    public static List<Steering> all(Study study) {
        List<Steering> all = new ArrayList<>();
        Set<String> used = study.trial().query().hints().stream()
                .filter(outcome -> outcome.status() == HintLog.Status.USED)
                .map(HintLog.Outcome::hint)
                .collect(Collectors.toSet());
        for (Hint hint : hints(study)) {
            if (used.remove(hint.text()) && !hint.name().equals("SET_VAR")) {
                all.add(new Steering(
                        "the hint " + hint.text(),
                        true,
                        new Draft(study).replaceHint(hint, "").fix()));
            }
        }
        List<FromItem.Join> straight = joins(study)
                .filter(join -> join.straight() && study.written().has(join))
                .toList();
        if (!straight.isEmpty()) {
            Draft draft = new Draft(study);
            straight.forEach(
                    join -> draft.replace(join, study.written().text(join).replaceAll("(?i)STRAIGHT_JOIN", "JOIN")));
            all.add(new Steering("STRAIGHT_JOIN", true, draft.fix()));
        }
        for (Setting<?> setting : Setting.steeringJoins()) {
            if (isChanged(study, setting)) {
                Fix undo = new Draft(study).reset(setting).fix();
                all.add(new Steering(
                        setting.name() + " = " + study.settings().show(setting), undo.query() != null, undo));
            }
        }
        return all;
    }

    /** The first whose undoing gives a plan that is as wanted. */
    public static Optional<Steering> behind(Study study, Predicate<PlannedQuery> cured) {
        return all(study).stream()
                .filter(steering -> cured.test(plan(study, steering.undo())))
                .findFirst();
    }

    public static boolean isChanged(Study study, Setting<?> setting) {
        return !study.settings().get(setting).equals(Settings.DEFAULTS.get(setting));
    }

    /** Those in comments, and those in brackets after JOIN. */
    public static List<Hint> hints(Study study) {
        return Stream.concat(
                        study.written().parsed().hints().stream(),
                        joins(study)
                                .filter(study.written()::has)
                                .flatMap(join -> Stream.ofNullable(join.distribution())))
                .toList();
    }

    /** For a fix that makes no table. */
    public static PlannedQuery plan(Study study, Fix fix) {
        try (Sandbox fork = study.sandbox().fork()) {
            fix.statements().forEach(fork::execute);
            return fork.plan(fix.queryOr(study.written().parsed().text()));
        }
    }

    private static Stream<FromItem.Join> joins(Study study) {
        return study.written().meanings().items().stream()
                .filter(FromItem.Join.class::isInstance)
                .map(FromItem.Join.class::cast);
    }
}
