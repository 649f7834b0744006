package dev.tenon.explain;

import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.InputKey;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The detail lines that EXPLAIN shows under a multiway join. A variable is named by its first key. */
record MultiwayJoinDetails(PhysicalMultiwayJoin join, ColumnLabels names) {
    Map<String, List<String>> details() {
        List<Integer> unlisted = IntStream.range(
                        join.listedVariables(), join.variables().size())
                .boxed()
                .toList();
        List<Integer> counted = Lists.filter(
                unlisted, variable -> join.duplicates() != Duplicates.DROPPED && !join.isExistential(variable));
        Map<String, List<String>> details = new LinkedHashMap<>();
        details.put("keys", Lists.map(join.variables(), this::equalities));
        details.put(
                "bounds",
                Lists.map(
                        join.bounds(),
                        bound -> name(bound.variable()) + " " + bound.operator().symbol() + " "
                                + name(bound.earlier())));
        details.put("counts", Lists.map(counted, this::name));
        details.put("first match of", Lists.map(Lists.filter(unlisted, each -> !counted.contains(each)), this::name));
        details.put(
                "semi",
                join.variables().stream()
                        .flatMap(variable -> variable.keys().stream())
                        .filter(key -> join.isSemi(key.input()))
                        .map(this::text)
                        .toList());
        details.put(
                "duplicates",
                switch (join.duplicates()) {
                    case REPEATED -> List.of();
                    case COUNTED -> List.of("counted as " + names.of(join.weight()));
                    case DROPPED -> List.of("dropped");
                });
        details.put("distribution", join.distribution().isEmpty() ? List.of() : List.of(join.distribution()));
        return details;
    }

    private String equalities(Variable variable) {
        return String.join(
                variable.matchesNull() ? " IS NOT DISTINCT FROM " : " = ", Lists.map(variable.keys(), this::text));
    }

    private String name(int variable) {
        return text(join.variables().get(variable).keys().get(0));
    }

    private String text(InputKey key) {
        String columns = String.join(", ", Lists.map(key.columns(), names::of));
        return key.columns().size() == 1 ? columns : "(" + columns + ")";
    }
}
