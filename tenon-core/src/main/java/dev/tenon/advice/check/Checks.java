package dev.tenon.advice.check;

import dev.tenon.advice.analysis.InconclusiveException;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.plan.Lists;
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

    /** The findings of all checks, starting with those about the answer. */
    public static List<Finding> all(QueryAnalysis analysis) {
        List<Finding> findings = Stream.of(
                        new NotInNullCheck(analysis).find(),
                        new OuterJoinFilterCheck(analysis).find(),
                        new CrossProductCheck(analysis).find(),
                        new CaseOrPaddingCheck(analysis).find(),
                        new KeyTypeCheck(analysis).find(),
                        new TextKeyCheck(analysis).find(),
                        new WrappedKeyCheck(analysis).find(),
                        new WrappedFilterCheck(analysis).find(),
                        new NestedLoopCheck(analysis).find(),
                        new ManyToManyCheck(analysis).find(),
                        new SkewCheck(analysis).find(),
                        new UnderestimateCheck(analysis).find(),
                        new BuildSideCheck(analysis).find(),
                        new SpillCheck(analysis).find(),
                        new MissingIndexCheck(analysis).find(),
                        new BucketSkewCheck(analysis).find(),
                        new AvoidableShuffleCheck(analysis).find(),
                        new RuntimeFilterCheck(analysis).find(),
                        new HintCheck(analysis).find(),
                        stopped(analysis))
                .flatMap(List::stream)
                .toList();
        // Omit "setting hurts" if a more specific finding has the same fix.
        return Lists.filter(
                findings,
                finding -> finding.kind() != Finding.Kind.SETTING_HURTS
                        || findings.stream()
                                        .filter(other -> Objects.equals(other.fix(), finding.fix()))
                                        .count()
                                == 1);
    }

    /**
     * Checks each subject separately, so that a failed diagnostic query loses at most one finding. Drops duplicates.
     */
    static <T> List<Finding> each(List<T> subjects, Function<T, Optional<Finding>> check) {
        Map<String, Finding> findings = new LinkedHashMap<>();
        for (T subject : subjects) {
            try {
                check.apply(subject)
                        .ifPresent(finding -> findings.putIfAbsent(
                                finding.kind() + Objects.toString(finding.fix(), finding.evidence()), finding));
            } catch (InconclusiveException unsettled) {
                // Report nothing without evidence.
            }
        }
        return List.copyOf(findings.values());
    }

    private static List<Finding> stopped(QueryAnalysis analysis) {
        long seconds = analysis.settings().get(Setting.TRIAL_SECONDS);
        return !analysis.run().stopped()
                ? List.of()
                : List.of(new Finding(
                        Finding.Kind.STOPPED,
                        0,
                        Finding.sentence(
                                "The query was stopped after %s s, so the findings rest on part of its work.", seconds),
                        new FixBuilder(analysis)
                                .set(Setting.TRIAL_SECONDS, Long.toString(10 * seconds))
                                .build()));
    }
}
