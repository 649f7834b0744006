package dev.tenon.advice.check;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.TableRead;
import dev.tenon.advice.analysis.WrittenQuery;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.sql.tree.FromItem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Inputs of joins that have far more rows than the optimizer planned for. Too high an estimate seldom does harm, and runtime filters make many. */
record BadEstimates(QueryAnalysis analysis) {
    private static final int FACTOR = 20;

    List<Finding> find() {
        return Checks.each(
                analysis.joins(),
                join -> Stream.of(join.probe(), join.build())
                        .filter(this::isUnderestimated)
                        .filter(side -> analysis.joins().stream()
                                .filter(below ->
                                        PhysicalPlans.nodes(side.plan()).contains(below.planned()))
                                .noneMatch(below -> BlowUps.multiplies(below)
                                        || isUnderestimated(below.probe())
                                        || isUnderestimated(below.build())))
                        .findFirst()
                        .map(side -> finding(join, side)));
    }

    private boolean isUnderestimated(MeasuredJoin.Side side) {
        return analysis.matters(side.rows())
                && side.rows() >= FACTOR * Math.max(1, side.plan().rows());
    }

    private Finding finding(MeasuredJoin join, MeasuredJoin.Side side) {
        String evidence = Finding.say(
                "%s expected %s of the rows of %s, and got %s.",
                join, side.plan().rows(), side.name(), side.rows());
        Optional<Fix> stored = derived(side).or(() -> side.scan().flatMap(this::filtered));
        return new Finding(
                Finding.Kind.BAD_ESTIMATE,
                join.share(),
                evidence + (stored.isPresent() ? " Stored first, those rows are counted, not guessed." : ""),
                stored.or(() -> analyzed(side)).orElse(null));
    }

    private Optional<Fix> filtered(PhysicalScan scan) {
        TableRead source = analysis.lineage().sourceOf(scan);
        Expression condition = Expressions.and(scan.filters());
        if (source.item() == null
                || scan.filters().isEmpty()
                || !ExpressionPrinter.hasSql(condition)
                || !Expressions.isDeterministic(condition)) {

            return Optional.empty();
        }
        Map<Column, Integer> fields = scan.fields();
        String test = ExpressionPrinter.sql(
                condition,
                column -> DefinitionText.name(scan.source()
                        .fields()
                        .get(requireNonNull(fields.get(column)))
                        .name()));
        Draft draft = new Draft(analysis);
        String name = draft.newName(source.alias() + "_filtered");
        return Optional.of(draft.run(
                        "CREATE TEMPORARY TABLE " + name + " AS SELECT * FROM " + draft.from(source) + " WHERE " + test)
                .replaceSource(source, name)
                .fix());
    }

    /** The outermost subquery of FROM that reads just the side's tables, and can run alone. */
    private Optional<Fix> derived(MeasuredJoin.Side side) {
        WrittenQuery written = analysis.written();
        Fix fix = null;
        for (FromItem item : written.sourceMap().items()) {
            LogicalPlan plan = written.sourceMap().rowsOf(item).plan();
            if (item instanceof FromItem.Aliased aliased
                    && aliased.item() instanceof FromItem.Derived derived
                    && written.has(derived.query())
                    && LogicalPlans.freeColumns(plan).isEmpty()
                    && LogicalPlans.nodes(plan).stream().noneMatch(LogicalSharedScan.class::isInstance)
                    && LogicalPlans.aliases(plan).stream()
                            .map(Alias::name)
                            .distinct()
                            .sorted()
                            .toList()
                            .equals(side.tables())) {
                Draft draft = new Draft(analysis);
                String name = draft.newName(aliased.alias().text() + "_rows");
                fix = draft.run("CREATE TEMPORARY TABLE " + name + " AS " + written.text(derived.query()))
                        .replace(derived.query(), "SELECT * FROM " + name)
                        .fix();
            }
        }
        return Optional.ofNullable(fix);
    }

    private Optional<Fix> analyzed(MeasuredJoin.Side side) {
        Draft draft = new Draft(analysis);
        PhysicalPlans.nodes(side.plan(), PhysicalScan.class).stream()
                .map(analysis.lineage()::sourceOf)
                .filter(source -> source.table() != null
                        && !PhysicalPlans.nodes(side.plan(), PhysicalJoin.class).isEmpty()
                        && !source.allRows().sample().statistics(0).exact())
                .map(source -> "ANALYZE TABLE " + draft.from(source))
                .distinct()
                .forEach(draft::run);
        return Optional.of(draft.fix()).filter(fix -> !fix.statements().isEmpty());
    }
}
