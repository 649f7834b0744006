package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Inconclusive;
import dev.tenon.advice.analysis.Study;
import dev.tenon.advice.fix.Draft;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.setting.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs every check. */
public final class Checks {
    private Checks() {}

    /** Doubts about the answer come first. */
    public static List<Finding> all(Study study) {
        List<Finding> findings = Stream.of(
                        new NotInOverNulls(study).find(),
                        new OuterJoinMadeInner(study).find(),
                        new CrossProducts(study).find(),
                        new NearMisses(study).find(),
                        new KeyTypes(study).find(),
                        new TextKeys(study).find(),
                        new WrappedKeys(study).find(),
                        new WrappedFilters(study).find(),
                        new NestedLoops(study).find(),
                        new BlowUps(study).find(),
                        new Skew(study).find(),
                        new BadEstimates(study).find(),
                        new LargerSides(study).find(),
                        new Spills(study).find(),
                        new MissingIndexes(study).find(),
                        new UnevenBuckets(study).find(),
                        new AvoidableShuffles(study).find(),
                        new RuntimeFilters(study).find(),
                        new Hints(study).find(),
                        stopped(study))
                .flatMap(List::stream)
                .toList();
        // That a setting hurts needs no mention beside a finding that says how.
        return Lists.filter(
                findings,
                finding -> finding.kind() != Finding.Kind.SETTING_HURTS
                        || findings.stream()
                                        .filter(other -> Objects.equals(other.fix(), finding.fix()))
                                        .count()
                                == 1);
    }

    /** Looks at each subject by itself, so that one probe that fails costs one finding at most. */
    static <T> List<Finding> each(List<T> subjects, Function<T, Optional<Finding>> check) {
        Map<String, Finding> findings = new LinkedHashMap<>();
        for (T subject : subjects) {
            try {
                check.apply(subject)
                        .ifPresent(finding -> findings.putIfAbsent(
                                finding.kind() + Objects.toString(finding.fix(), finding.evidence()), finding));
            } catch (Inconclusive unsettled) {
                // Nothing is reported on suspicion.
            }
        }
        return List.copyOf(findings.values());
    }

    private static List<Finding> stopped(Study study) {
        long seconds = study.settings().get(Setting.TRIAL_SECONDS);
        return !study.run().stopped()
                ? List.of()
                : List.of(new Finding(
                        Finding.Kind.STOPPED,
                        0,
                        Finding.say(
                                "The query was stopped after %s s, so the findings rest on part of its work.", seconds),
                        new Draft(study)
                                .set(Setting.TRIAL_SECONDS, Long.toString(10 * seconds))
                                .fix()));
    }
}
