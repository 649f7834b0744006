package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.Study;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.Steering;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.profile.Counter;
import dev.tenon.sql.tree.Term;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Joins that test every pair of rows against a condition. */
record NestedLoops(Study study) {
    private static final double MANY_PAIRS = 1e6;

    /** A loop over fewer rows is as fast as any search. */
    private static final int MIN_SIDE = 16;

    List<Finding> find() {
        return Checks.each(study.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        PhysicalPlan.Join planned = join.planned();
        double pairs = study.run().total(join.ran(), Counter.COMPARISONS);
        boolean product = planned.residual().equals(Literal.TRUE) && planned.mark() == null;
        if (!planned.algorithm().isNestedLoop()
                || product
                || pairs < MANY_PAIRS
                || Math.min(join.probe().rows(), join.build().rows()) < MIN_SIDE) {
            return Optional.empty();
        }
        String evidence = Finding.say("%s tests %s pairs of rows to give %s", join, pairs, join.rows());
        Optional<Steering> cause = Steering.behind(study, this::hasFewerLoops);
        if (cause.isPresent()) {
            return Optional.of(new Finding(
                    Finding.Kind.NESTED_LOOP,
                    join.share(),
                    evidence + ", because of " + cause.get().description() + ".",
                    cause.get().undo()));
        }
        Set<Column> read = Expressions.columnsOf(study.lineage().expand(planned.residual()));
        Optional<Fix> fix = study.written().terms(Term.class).stream()
                .filter(term -> study.written()
                        .meanings()
                        .valueOf(term)
                        .map(value -> Expressions.columnsOf(study.lineage().expand(value)))
                        .filter(read::containsAll)
                        .isPresent())
                .flatMap(term -> new SearchableForms(study).of(term).stream())
                .filter(candidate -> hasFewerLoops(Steering.plan(study, candidate)))
                .findFirst();
        return Optional.of(new Finding(
                Finding.Kind.NESTED_LOOP,
                join.share(),
                evidence + ": in " + study.lineage().describe(planned.residual())
                        + ", no =, < or > has one table alone on each side."
                        + (fix.isPresent()
                                ? ""
                                : " Any such comparison that holds for the wanted pairs, added with AND, avoids the loop."),
                fix.orElse(null)));
    }

    private boolean hasFewerLoops(PlannedQuery other) {
        return loops(other) < loops(study.trial().query());
    }

    private static long loops(PlannedQuery query) {
        return query.joins().stream()
                .filter(join -> join.algorithm().isNestedLoop())
                .count();
    }
}
