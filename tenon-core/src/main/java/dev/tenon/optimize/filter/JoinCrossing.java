package dev.tenon.optimize.filter;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.vector.Keys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes the keys of a runtime filter from a join's output into one of its inputs. A column of a side that is not NULL-padded
 * may be filtered on that side. So may a join key that equals it on the other side, whose rejected rows match only rows that
 * are rejected too. Under an outer or anti join those become unmatched rows, which a guarding route must not allow.
 */
final class JoinCrossing {
    private final PhysicalJoin join;
    private final boolean intoProbe;

    /** The equal columns of the other side, found on first use. */
    private @Nullable EquivalenceClasses equalities;

    JoinCrossing(PhysicalJoin join, boolean intoProbe) {
        this.join = join;
        this.intoProbe = intoProbe;
    }

    /** The expressions over the input that may be tested in place of one key of the route. */
    List<Expression> sources(Expression key, Route route) {
        if (route.ofOneBucket() && !intoProbe && !join.isColocated()) {
            return List.of();
        } else if (key instanceof Column column) {
            return List.copyOf(sourcesOf(column, route.guarding()));
        }
        Map<Column, Column> replacements = new HashMap<>();
        for (Column column : Expressions.columnsOf(key)) {
            List<Column> sources = sourcesOf(column, route.guarding());
            if (sources.isEmpty() || (!sources.contains(column) && !Keys.equalValuesAreIdentical(column.type()))) {
                return List.of();
            }
            replacements.put(column, sources.get(0));
        }
        return List.of(Expressions.substitute(key, replacements));
    }

    private List<Column> sourcesOf(Column column, boolean guarding) {
        boolean ofProbe = join.probe().columns().contains(column);
        if (ofProbe ? join.kind().padsLeft() : !mayFilterBuildSide(column)) {
            return List.of();
        } else if (ofProbe == intoProbe) {
            return List.of(column);
        } else if (guarding
                && (ofProbe ? join.kind().keepsUnmatchedLeft() : join.kind().keepsUnmatchedRight())) {
            return List.of();
        }
        if (equalities == null) {
            equalities = collectEqualities(ofProbe ? join.probe() : join.build(), new EquivalenceClasses());
        }
        List<Column> equivalent = equalities.classOf(column);
        return join.keys().stream()
                .filter(key -> key.nulls() != JoinKey.NullRule.UNKNOWN
                        && equivalent.contains(ofProbe ? key.probe() : key.build()))
                .map(key -> intoProbe ? key.probe() : key.build())
                .toList();
    }

    /** Removing a build row of an ASOF join would make another row the nearest. */
    private boolean mayFilterBuildSide(Column column) {
        return !join.kind().padsRight()
                && join.algorithm() != JoinAlgorithm.ASOF
                && join.build().columns().contains(column);
    }

    /** The columns that the inner joins at the top of a plan have made equal in all its rows. */
    private static EquivalenceClasses collectEqualities(PhysicalPlan plan, EquivalenceClasses equal) {
        if (plan instanceof PhysicalJoin join) {
            if (join.kind() == JoinKind.INNER) {
                join.keys().forEach(key -> equal.add(key.probe(), key.build()));
            }
            // The columns of a padded side are all NULL together, so they stay equivalent.
            join.inputs().forEach(input -> collectEqualities(input, equal));
        } else if (plan instanceof PhysicalFilter || plan instanceof PhysicalProject) {
            collectEqualities(plan.inputs().get(0), equal);
        }
        return equal;
    }
}
