package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.type.Type;
import java.util.List;
import java.util.function.Supplier;

/**
 * A broadcast join of any kind, including those that preserve build rows. No single task knows whether a build row has
 * matched anywhere, so a final step outputs those rows:
 *
 * <pre>
 * numbered = build side, with a number for each row
 * matched  = probe RIGHT SEMI JOIN numbered, its numbers gathered
 * result   = probe [LEFT] JOIN numbered  UNION ALL  numbered ANTI JOIN matched, in one task
 * </pre>
 */
record ReplicatedJoin(StageBuilder stages, JoinAssembler assembler, ColumnFactory columns) {
    /** {@code probe} may be called twice, and must return the same rows each time. */
    OpenFragment join(PhysicalJoin join, Supplier<OpenFragment> probe, OpenFragment build) {
        if (!join.kind().defersRightRows()) {
            return assembler.broadcast(join, probe.get(), stages.run(build, Routing.unpartitioned()));
        }
        Column number = columns.create("build row", Type.BIGINT);
        OpenFragment gathered = stages.gather(build);
        StageOutput numbered = stages.run(
                gathered.then(new PhysicalWindow(
                        gathered.plan(),
                        List.of(),
                        List.of(),
                        List.of(new WindowCall.Ranking(number, RankingFunction.ROW_NUMBER, List.of())),
                        LogicalLimit.ALL,
                        gathered.plan().rows())),
                Routing.unpartitioned());
        PhysicalJoin semi = JoinVariants.withKind(
                join, JoinKind.RIGHT_SEMI, List.of(number), gathered.plan().rows());
        OpenFragment deferredBuildRows = deferredBuildRows(
                join,
                numbered.gathered(),
                stages.run(assembler.broadcast(semi, probe.get(), numbered), Routing.unpartitioned())
                        .gathered(),
                number);
        if (!join.kind().outputsLeft()) {
            return deferredBuildRows;
        }
        PhysicalJoin streamed = JoinVariants.withKind(
                join, join.kind() == JoinKind.FULL ? JoinKind.LEFT : JoinKind.INNER, join.columns(), join.rows());
        return OpenFragment.union(
                List.of(assembler.broadcast(streamed, probe.get(), numbered), deferredBuildRows),
                join.columns(),
                join.rows());
    }

    private OpenFragment deferredBuildRows(PhysicalJoin join, OpenFragment rows, OpenFragment matched, Column number) {
        Column match = columns.create("matched row", Type.BIGINT);
        OpenFragment matches = matched.then(new PhysicalProject(
                matched.plan(),
                List.of(new Assignment(match, number)),
                matched.plan().rows()));
        List<Column> kept = Lists.filter(join.columns(), rows.plan().columns()::contains);
        PhysicalJoin last = new PhysicalJoin(
                JoinAlgorithm.HASH,
                join.kind() == JoinKind.RIGHT_SEMI ? JoinKind.LEFT_SEMI : JoinKind.LEFT_ANTI,
                rows.plan(),
                matches.plan(),
                new JoinSearch(List.of(new JoinKey(number, match, JoinKey.NullRule.NO_MATCH)), List.of(), List.of()),
                Literal.TRUE,
                null,
                kept,
                List.of(),
                new JoinDecision(
                        "gives each row that every node had once, by what all of them found",
                        rows.rows(),
                        List.of(),
                        false),
                Placement.NONE,
                rows.plan().rows());
        List<Assignment> padded = Lists.map(
                join.columns(),
                column -> kept.contains(column)
                        ? Assignment.keep(column)
                        : new Assignment(column, Literal.nullOf(column.type())));
        return assembler.inOneTask(last, rows, matches).then(new PhysicalProject(last, padded, last.rows()));
    }
}
