package dev.tenon.session;

import dev.tenon.memory.StackBudget;
import dev.tenon.optimize.Optimizer;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.SourceMap;
import dev.tenon.plan.statement.BoundStatement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives tests in other packages the optimizer rules that change a query's plan. */
public final class FiredRules {
    private FiredRules() {}

    public static Set<Rule> of(Session session, String query) {
        SqlStatement statement = SqlStatement.script(query).iterator().next();
        try (Execution execution = new Execution(session, statement, session.settings())) {
            StatementPlans plans = new StatementPlans(execution);
            BoundStatement.Query bound = (BoundStatement.Query) plans.binder(
                            session,
                            session.transactions().catalog(),
                            List.of(),
                            new HashSet<>(),
                            StackBudget.unchecked(),
                            SourceMap.DISABLED)
                    .bind(statement.syntax());
            return new Optimizer(
                            plans.settings(),
                            execution.context().environment(),
                            plans.columns(),
                            execution.context().cancellation(),
                            plans.hints())
                    .firedRules(bound.plan());
        }
    }
}
