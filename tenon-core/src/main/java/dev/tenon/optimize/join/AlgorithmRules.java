package dev.tenon.optimize.join;

import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says which algorithms the cost model may choose from for a join, and why. */
final class AlgorithmRules {
    /** The others are never cheaper: a hash join spills by itself, and a block of rows beats one row. */
    private static final List<JoinAlgorithm> CONTENDERS =
            List.of(JoinAlgorithm.HASH, JoinAlgorithm.RANGE, JoinAlgorithm.BLOCK_NESTED_LOOP);

    private final Optional<JoinAlgorithm> forced;

    AlgorithmRules(Settings settings) {
        JoinAlgorithmSetting setting = settings.get(Setting.JOIN_ALGORITHM);
        this.forced = setting == JoinAlgorithmSetting.AUTO
                ? Optional.empty()
                : Optional.of(JoinAlgorithm.valueOf(setting.name()));
    }

    /** At least one method. An equality is always hashed, since a nested loop is ruinous if an estimate is too low. */
    List<JoinMethod> permitted(JoinCondition condition) {
        return forced.flatMap(algorithm -> JoinMethod.of(algorithm, condition))
                .or(() -> JoinMethod.of(JoinAlgorithm.HASH, condition).filter(JoinMethod::hasKeys))
                .map(List::of)
                .orElseGet(() -> methods(CONTENDERS, condition));
    }

    static List<JoinMethod> methods(List<JoinAlgorithm> algorithms, JoinCondition condition) {
        return algorithms.stream()
                .flatMap(algorithm -> JoinMethod.of(algorithm, condition).stream())
                .toList();
    }

    String reason(JoinMethod chosen, JoinCondition condition) {
        if (forced.isEmpty()) {
            return merit(chosen);
        }
        String setting = "join_algorithm is " + forced.get().name().toLowerCase(Locale.ROOT);
        if (forced.get() == chosen.algorithm()) {
            return setting;
        }
        boolean nullAware = JoinMethod.of(JoinAlgorithm.GRACE_HASH, condition).isPresent();
        return setting
                + (nullAware ? ", which cannot serve a null-aware key" : ", which needs an equality between the sides");
    }

    private static String merit(JoinMethod chosen) {
        if (chosen.hasKeys()) {
            return "has an equality";
        }
        return switch (chosen.algorithm()) {
            case HASH -> "has an equality in each arm of an OR";
            case RANGE -> "has an inequality and no equality";
            default -> "no equality to hash on";
        };
    }
}
