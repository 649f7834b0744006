package dev.tenon.advice.check;

import static java.util.Objects.requireNonNull;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.QueryText;
import dev.tenon.advice.analysis.TableReference;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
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

/**
 * Finds join inputs with far more rows than estimated. Overestimates are ignored: they seldom do harm, and runtime
 * filters cause many.
 */
record UnderestimateCheck(QueryAnalysis analysis) {
    private static final int FACTOR = 20;

    List<Finding> find() {
        return Checks.each(
                analysis.joins(),
                join -> Stream.of(join.probe(), join.build())
                        .filter(this::isUnderestimated)
                        .filter(side -> analysis.joins().stream()
                                .filter(below ->
                                        PhysicalPlans.nodes(side.plan()).contains(below.planned()))
                                .noneMatch(below -> ManyToManyCheck.multiplies(below)
                                        || isUnderestimated(below.probe())
                                        || isUnderestimated(below.build())))
                        .findFirst()
                        .map(side -> finding(join, side)));
    }

    private boolean isUnderestimated(MeasuredJoin.Side side) {
        return analysis.isSignificant(side.rows())
                && side.rows() >= FACTOR * Math.max(1, side.plan().rows());
    }

    private Finding finding(MeasuredJoin join, MeasuredJoin.Side side) {
        String evidence = Finding.sentence(
                "%s expected %s of the rows of %s, and got %s.",
                join, side.plan().rows(), side.name(), side.rows());
        Optional<Fix> stored = materializeSubquery(side).or(() -> side.scan().flatMap(this::materializeFilter));
        return new Finding(
                Finding.Kind.BAD_ESTIMATE,
                join.timeShare(),
                evidence + (stored.isPresent() ? " Stored first, those rows are counted, not guessed." : ""),
                stored.or(() -> analyzeTables(side)).orElse(null));
    }

    private Optional<Fix> materializeFilter(PhysicalScan scan) {
        TableReference reference = analysis.lineage().tableOf(scan);
        Expression condition = Expressions.and(scan.filters());
        if (reference.item() == null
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
        FixBuilder builder = new FixBuilder(analysis);
        String name = builder.newName(reference.alias() + "_filtered");
        return Optional.of(builder.addStatement("CREATE TEMPORARY TABLE " + name + " AS SELECT * FROM "
                        + builder.from(reference) + " WHERE " + test)
                .replaceTable(reference, name)
                .build());
    }

    /** Stores the outermost uncorrelated derived table that reads exactly the side's tables. */
    private Optional<Fix> materializeSubquery(MeasuredJoin.Side side) {
        QueryText queryText = analysis.queryText();
        Fix fix = null;
        for (FromItem item : queryText.sourceMap().items()) {
            LogicalPlan plan = queryText.sourceMap().rowsOf(item).plan();
            if (item instanceof FromItem.Aliased aliased
                    && aliased.item() instanceof FromItem.Derived derived
                    && queryText.has(derived.query())
                    && LogicalPlans.freeColumns(plan).isEmpty()
                    && LogicalPlans.nodes(plan).stream().noneMatch(LogicalSharedScan.class::isInstance)
                    && LogicalPlans.aliases(plan).stream()
                            .map(Alias::name)
                            .distinct()
                            .sorted()
                            .toList()
                            .equals(side.tables())) {
                FixBuilder builder = new FixBuilder(analysis);
                String name = builder.newName(aliased.alias().text() + "_rows");
                fix = builder.addStatement("CREATE TEMPORARY TABLE " + name + " AS " + queryText.text(derived.query()))
                        .replace(derived.query(), "SELECT * FROM " + name)
                        .build();
            }
        }
        return Optional.ofNullable(fix);
    }

    private Optional<Fix> analyzeTables(MeasuredJoin.Side side) {
        FixBuilder builder = new FixBuilder(analysis);
        PhysicalPlans.nodes(side.plan(), PhysicalScan.class).stream()
                .map(analysis.lineage()::tableOf)
                .filter(reference -> reference.catalogTable() != null
                        && !PhysicalPlans.nodes(side.plan(), PhysicalJoin.class).isEmpty()
                        && !reference.unprunedSource().sample().statistics(0).exact())
                .map(reference -> "ANALYZE TABLE " + builder.from(reference))
                .distinct()
                .forEach(builder::addStatement);
        return Optional.of(builder.build()).filter(fix -> !fix.statements().isEmpty());
    }
}
