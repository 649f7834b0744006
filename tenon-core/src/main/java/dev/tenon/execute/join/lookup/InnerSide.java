package dev.tenon.execute.join.lookup;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.scan.TableScan;
import dev.tenon.profile.OperatorProfile;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The inner side of an index join: a scan, and the operators that its rows pass through. */
public record InnerSide(Supplier<TableScan> scan, OperatorProfile scanProfile, List<Step> steps) {
    public record Step(Supplier<? extends Operator> operators, OperatorProfile profile) {}

    public InnerSide then(Supplier<? extends Operator> operators, OperatorProfile profile) {
        return new InnerSide(
                scan,
                scanProfile,
                Stream.concat(steps.stream(), Stream.of(new Step(operators, profile)))
                        .toList());
    }
}
