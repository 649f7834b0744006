package dev.tenon.execute.join.lookup;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.scan.FilterValues;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.OperatorProfile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The inner side of an index join: a scan, and the operators that its rows pass through.
 *
 * @param scans opens the scan, with these runtime filters beside its own
 */
public record InnerSide(
        PhysicalScan plan,
        Function<Map<RuntimeFilter, FilterValues>, TableScan> scans,
        OperatorProfile scanProfile,
        List<Step> steps) {
    public record Step(Supplier<? extends Operator> operators, OperatorProfile profile) {}

    public InnerSide(PhysicalScan plan, Map<RuntimeFilter, FilterValues> filters, OperatorContext context) {
        this(
                plan,
                added -> {
                    Map<RuntimeFilter, FilterValues> all = new LinkedHashMap<>(filters);
                    all.putAll(added);
                    return new TableScan(plan, all, Tablet.ANY, context);
                },
                context.profile(),
                List.of());
    }

    public InnerSide then(Supplier<? extends Operator> operators, OperatorProfile profile) {
        return new InnerSide(plan, scans, scanProfile, Lists.concat(steps, List.of(new Step(operators, profile))));
    }
}
