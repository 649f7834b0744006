package dev.tenon.profile;

import dev.tenon.plan.physical.PhysicalPlan;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The counters of every node of one plan. They are complete once the query's last row has been read. Thread-safe. */
public final class QueryProfile {
    private final IdentityHashMap<PhysicalPlan, OperatorProfile> operators = new IdentityHashMap<>();

    private final List<Misestimate> misestimates = new CopyOnWriteArrayList<>();
    private volatile long elapsedNanoseconds;

    /** Wall-clock time from the start of the plan to its end. */
    public long elapsedNanoseconds() {
        return elapsedNanoseconds;
    }

    public void setElapsed(long nanoseconds) {
        elapsedNanoseconds = nanoseconds;
    }

    /** The cause of each change of the plan, in order. */
    public List<Misestimate> misestimates() {
        return Collections.unmodifiableList(misestimates);
    }

    public void add(Misestimate cause) {
        misestimates.add(cause);
    }

    /** The counters of a node, by identity: an equal node elsewhere in the plan has its own. */
    public synchronized OperatorProfile of(PhysicalPlan node) {
        return operators.computeIfAbsent(node, unused -> new OperatorProfile());
    }
}
