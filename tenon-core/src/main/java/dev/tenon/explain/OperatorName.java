package dev.tenon.explain;

import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.plan.physical.PhysicalWorkTableScan;

/** The name that EXPLAIN shows for a node, such as {@code HASH JOIN LEFT}. */
final class OperatorName implements PhysicalPlan.Visitor<String> {
    @Override
    public String visitScan(PhysicalScan scan) {
        return "SCAN";
    }

    @Override
    public String visitValues(PhysicalValues values) {
        return "VALUES";
    }

    @Override
    public String visitSharedScan(PhysicalSharedScan scan) {
        return "SHARED SCAN";
    }

    @Override
    public String visitRecursiveUnion(PhysicalRecursiveUnion union) {
        return union.distinct() ? "RECURSIVE UNION" : "RECURSIVE UNION ALL";
    }

    @Override
    public String visitWorkTableScan(PhysicalWorkTableScan scan) {
        return "SCAN";
    }

    @Override
    public String visitFilter(PhysicalFilter filter) {
        return "FILTER";
    }

    @Override
    public String visitProject(PhysicalProject project) {
        return "PROJECT";
    }

    @Override
    public String visitUnnest(PhysicalUnnest unnest) {
        return unnest.outer() ? "LEFT UNNEST" : "UNNEST";
    }

    @Override
    public String visitExpand(PhysicalExpand expand) {
        return "EXPAND";
    }

    @Override
    public String visitAggregate(PhysicalAggregate aggregate) {
        return aggregate.partial() ? "PARTIAL AGGREGATE" : "AGGREGATE";
    }

    @Override
    public String visitWindow(PhysicalWindow window) {
        return "WINDOW";
    }

    @Override
    public String visitSort(PhysicalSort sort) {
        return sort.count() == LogicalLimit.ALL ? "SORT" : "TOP N";
    }

    @Override
    public String visitLimit(PhysicalLimit limit) {
        return "LIMIT";
    }

    @Override
    public String visitRestart(PhysicalRestart restart) {
        return "RESTART";
    }

    @Override
    public String visitDistribute(PhysicalDistribute distribute) {
        return "DISTRIBUTE";
    }

    @Override
    public String visitFragment(PhysicalFragment fragment) {
        return "FRAGMENT " + fragment.number();
    }

    @Override
    public String visitJoin(PhysicalJoin join) {
        JoinDistribution distribution = join.placement().distribution();
        return (join.algorithm() + " JOIN " + join.kind()).replace('_', ' ')
                + (distribution == JoinDistribution.NONE ? "" : " (" + distribution + ")");
    }

    @Override
    public String visitMultiwayJoin(PhysicalMultiwayJoin join) {
        return "MULTIWAY JOIN";
    }

    @Override
    public String visitUnionAll(PhysicalUnionAll union) {
        return "UNION ALL";
    }

    @Override
    public String visitWith(PhysicalWith with) {
        return "WITH";
    }

    @Override
    public String visitExchange(PhysicalExchange exchange) {
        return "EXCHANGE " + exchange.movement().kind().name().replace('_', ' ');
    }
}
