package dev.tenon.session;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.RunningQuery;
import dev.tenon.memory.StatementMemory;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Admission} state of one execution. It holds at most one slot, from a plan's start until the client has its
 * rows.
 */
final class AdmissionTicket {
    private final Admission admission;
    private final StatementMemory statement;
    private final QueryContext context;
    private Admission.@Nullable Slot slot;

    AdmissionTicket(Admission admission, StatementMemory statement, QueryContext context) {
        this.admission = admission;
        this.statement = statement;
        this.context = context;
    }

    /** Waits for a plan's turn, unless it is cheap or runs on a cluster, which has a scheduler of its own. */
    void admit(PhysicalPlan plan) {
        if (slot != null || context.settings().runsOnCluster()) {
            return;
        }
        MemoryEstimate estimate = MemoryEstimate.of(plan);
        long limit = Math.min(context.memory().limit(), statement.budget().limit());
        if (statement.wasPreempted() || !estimate.isCheap(limit)) {
            acquire(Admission.claimFor(estimate, limit, statement.wasPreempted()));
        }
    }

    /** The query's next batch. A query that has been suspended first queues again, for the memory that it gave up. */
    @Nullable
    Batch fetch(RunningQuery query) {
        long bytes = query.bytesToResume();
        try {
            if (bytes > 0 && slot == null) {
                acquire(bytes);
            }
            return query.next();
        } finally {
            release();
        }
    }

    void release() {
        if (slot != null) {
            slot.close();
            slot = null;
        }
    }

    private void acquire(long bytes) {
        slot = admission.admit(statement, bytes, context.cancellation());
    }
}
