package dev.tenon.execute.join.alternatives;

import dev.tenon.plan.JoinArm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The alternatives of a join, multiplied out into one {@link Search} for each way to pick an arm from every OR.
 *
 * <pre>
 * (r.a = x.a OR r.a IS NULL)      r.a IS NULL,     r.b IS NULL:      all pairs
 *     AND                     =>  r.a IS NULL,     r.b IS NOT NULL:  r.b = x.b
 * (r.b = x.b OR r.b IS NULL)      r.a IS NOT NULL, r.b IS NULL:      r.a = x.a
 *                                 r.a IS NOT NULL, r.b IS NOT NULL:  r.a = x.a, r.b = x.b
 * </pre>
 *
 * A pair belongs to the first arm of each OR that it satisfies, and so to one search. Arms that read one side come first,
 * since leaving them out of the later searches takes no test of a pair, only a choice of rows. A semi, anti or mark join may
 * find a pair twice, and skips those tests, unless a volatile condition would then be drawn twice.
 *
 * <p>A row whose operands cannot be computed is paired with every row, in a search of its own. The join's residual then
 * has the whole condition, which either never evaluates that operand or raises its error.
 */
public record Searches(Operands probe, Operands build, List<Search> all) {
    public static Searches of(PhysicalJoin join) {
        List<List<JoinArm>> alternatives = join.search().alternatives();
        Operands probe = Operands.ofProbe(alternatives, join.probe().columns());
        Operands build = Operands.ofBuild(alternatives, join.build().columns());
        boolean mayRepeat = !join.kind().outputsPairs() && PhysicalPlans.isDeterministic(join);
        List<Search> searches = List.of(Search.of(probe.failed(false), build.failed(false)));
        for (List<JoinArm> arms : alternatives) {
            List<JoinArm> overColumns = arms.stream()
                    .map(arm -> arm.mapOperands(probe::columnFor, build::columnFor))
                    .sorted(Comparator.comparing(arm -> !arm.readsOnlyProbe() && !arm.readsOnlyBuild()))
                    .toList();
            searches = searches.stream()
                    .flatMap(search -> split(search, overColumns, mayRepeat).stream())
                    .toList();
        }
        List<Search> ofFailures = new ArrayList<>();
        if (probe.canFail()) {
            ofFailures.add(Search.of(probe.failed(true), List.of()));
        }
        if (build.canFail()) {
            ofFailures.add(Search.of(probe.failed(false), build.failed(true)));
        }
        return new Searches(probe, build, Lists.concat(searches, ofFailures));
    }

    private static List<Search> split(Search whole, List<JoinArm> arms, boolean mayRepeat) {
        List<Search> parts = new ArrayList<>();
        Search rest = whole;
        for (JoinArm arm : arms) {
            parts.add(rest.with(arm));
            rest = rest.without(arm, mayRepeat);
        }
        return parts;
    }
}
