package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.Backend;
import dev.tenon.backend.QueryContext;
import dev.tenon.backend.Replanner;
import dev.tenon.backend.RunningQuery;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.explain.Explanation;
import dev.tenon.function.Environment;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.StackBudget;
import dev.tenon.memory.StatementMemory;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.remote.RemoteTransactions;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.spill.Chunk;
import dev.tenon.storage.Snapshot;
import dev.tenon.vector.Batch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement, and the resources that it holds: its running query, snapshot, memory and timeout.
 *
 * <p>Work happens inside {@link #guard}, under this object's lock. Another thread may {@link #stop} it without the
 * lock, which makes the work fail soon; so {@link #close}, which stops it first, never waits long.
 */
final class Execution implements AutoCloseable {
    private final Map<String, FileRef> pipes = new ConcurrentHashMap<>();
    private final Session session;
    private final SqlSource source;
    private final PlanCache planCache;
    private final QueryContext context;
    private final StatementMemory statementMemory;

    /** Whether this is the statement itself, and not one of its {@linkplain #trial trials}. */
    private final boolean isStatement;

    private final AdmissionTicket ticket;
    private final MemoryAccount memory;
    private final RemoteTransactions remote;
    private final HintLog hints = new HintLog();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile @Nullable RunningQuery query;
    /** All remaining rows of the query, if it has been run to its end before the first was returned. */
    private @Nullable Deque<Chunk> buffered;

    private volatile boolean finished;
    private @Nullable Future<?> timeout;
    private @Nullable Snapshot snapshot;
    /** Whether the profile of its first plan is still to be handed to the session. */
    private boolean profilePending;

    private long startNanoseconds;

    /** Whether a plan has started and not succeeded. A failure at that point has certainly committed nothing. */
    private boolean inPlan;

    Execution(Session session, SqlStatement statement, Settings sessionSettings) {
        Settings settings = SettingHints.apply(statement.hints(), sessionSettings, hints);
        if (session.confinement() != null) {
            Confinement.checkHinted(sessionSettings, settings);
        }
        long limit = settings.get(Setting.MEMORY_LIMIT);
        Cancellation cancellation = new Cancellation();
        this.statementMemory = new StatementMemory(session.engine().memory(), cancellation);
        this.isStatement = true;
        MemoryBudget shared = statementMemory.budget();
        MemoryBudget budget = limit < sessionSettings.get(Setting.MEMORY_LIMIT) ? shared.part(limit) : shared;
        Environment environment =
                new Environment(settings.get(Setting.TIME_ZONE), Instant.now().truncatedTo(ChronoUnit.MICROS));
        this.session = session;
        this.source = statement.source();
        this.planCache = statement.planCache();
        this.context = new QueryContext(
                settings, environment, budget, session.engine().temporaryFiles(settings), cancellation);
        this.memory = context.memory().openAccount();
        this.remote = remoteTransactions(context, memory);
        this.ticket = new AdmissionTicket(session.engine().admission(), statementMemory, context);
        this.profilePending = settings.get(Setting.ENABLE_PROFILE);
    }

    private Execution(Execution parent, QueryContext context) {
        this.session = parent.session;
        this.source = parent.source;
        this.planCache = new PlanCache();
        this.statementMemory = parent.statementMemory;
        this.isStatement = false;
        this.ticket = new AdmissionTicket(session.engine().admission(), statementMemory, context);
        this.context = context;
        this.memory = context.memory().openAccount();
        this.remote = remoteTransactions(context, memory);
    }

    /**
     * A child execution, for a probe or an advisor's trial, that can be cancelled alone. If its memory limit is above the
     * database's, it gets the difference to itself, unless the session is confined.
     */
    Execution trial(Settings settings) {
        check();
        MemoryBudget shared = statementMemory.budget();
        long wanted = settings.get(Setting.MEMORY_LIMIT);
        long limit = session.confinement() == null ? wanted : Math.min(wanted, shared.limit());
        MemoryBudget budget = limit > shared.limit()
                ? new MemoryBudget(limit - engine().memory().reservedBytes())
                : limit < shared.limit() ? shared.part(limit) : shared;
        Cancellation cancellation = new Cancellation();
        context.cancellation().onCancel(cancellation::cancel);
        Environment environment = new Environment(
                settings.get(Setting.TIME_ZONE), context.environment().now());
        return new Execution(
                this,
                new QueryContext(
                        settings, environment, budget, session.engine().temporaryFiles(settings), cancellation));
    }

    QueryContext context() {
        return context;
    }

    PlanCache planCache() {
        return planCache;
    }

    HintLog hints() {
        return hints;
    }

    /** Filled while the statement is bound. */
    Set<String> warnings() {
        return warnings;
    }

    /** The account for what the statement reserves outside its queries, each of which has its own. */
    MemoryAccount memory() {
        return memory;
    }

    /** The statement's transactions on attached servers. They end with it. */
    RemoteTransactions remote() {
        return remote;
    }

    /**
     * Runs the statement up to its first rows. It starts again if it was preempted for memory, or if it failed in a way that a new
     * snapshot or new types of an attached table will mend.
     */
    <T> T retrying(Supplier<T> work) {
        return statementMemory.serve(() -> attempts(work));
    }

    private <T> T attempts(Supplier<T> work) {
        while (true) {
            try {
                T result = work.get();
                if (query == null) {
                    remote.close();
                }
                return result;
            } catch (TenonException failed) {
                RunningQuery running = query;
                if (running != null) {
                    running.close();
                }
                boolean preempted =
                        failed.code() == ErrorCode.OUT_OF_MEMORY && statementMemory.retriesAfterOutOfMemory(inPlan);
                inPlan = false;
                if (!preempted && !remote.takeRetry()) {
                    throw failed;
                }
                query = null;
                release();
            } finally {
                ticket.release();
            }
        }
    }

    /**
     * Runs part of the statement under this object's lock. If it fails, everything is freed, and all later calls fail the same
     * way.
     */
    synchronized <T> T guard(Supplier<T> work) {
        try {
            check();
            return work.get();
        } catch (RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
            close();
            if (failure.get() instanceof StackBudget.ExceededException restart) {
                throw restart;
            }
            throw Failures.translate(source, requireNonNull(failure.get()));
        }
    }

    void attach(StatementControl control) {
        timeout = control.attach(this, session.engine());
        check();
    }

    /** Throws if the statement has been stopped. Cheap enough for every row. */
    void check() {
        Throwable reason = failure.get();
        if (reason != null) {
            close();
            throw Failures.translate(source, reason);
        }
    }

    /** Keeps a snapshot open until the statement ends. */
    void hold(Snapshot tables) {
        snapshot = tables;
    }

    Platform platform() {
        Confinement confinement = session.confinement();
        return confinement != null
                ? confinement.platform()
                : session.engine().platform(context.settings(), context.cancellation());
    }

    Engine engine() {
        return session.engine();
    }

    /** Waits for the plan's turn. Starting it does so too; a caller that times the plan calls this first. */
    void admit(PhysicalPlan plan) {
        ticket.admit(plan);
    }

    /** Without a replanner, the plan runs as it is. */
    RunningQuery start(PhysicalPlan plan, Settings settings, @Nullable Replanner replanner) {
        Backend backend = platform().backend();
        admit(plan);
        inPlan = true;
        startNanoseconds = System.nanoTime();
        RunningQuery started = replanner == null
                ? backend.start(plan, context.with(settings))
                : backend.start(plan, context.with(settings), replanner);
        query = started;
        return started;
    }

    /**
     * Starts the plan whose rows are the result. If a later row of an attached table may change a column's type, all rows are
     * buffered first.
     */
    void startResult(PhysicalPlan plan, @Nullable Replanner replanner) {
        RunningQuery running = start(plan, context.settings(), replanner);
        if (mayChangeType(plan)) {
            Deque<Chunk> rows = new ArrayDeque<>();
            buffered = rows;
            for (Batch batch = running.next(); batch != null; batch = running.next()) {
                rows.add(remote.buffer().add(batch));
            }
        }
    }

    private static boolean mayChangeType(PhysicalPlan plan) {
        return PhysicalPlans.nodesWithSubplans(plan).stream()
                .anyMatch(node -> node instanceof PhysicalScan scan
                        && RemoteTransactions.mayChangeType(
                                scan.source(), scan.fields().values()));
    }

    /** Runs one of the statement's plans to its end. The reader may stop early. */
    <T> T run(PhysicalPlan plan, Settings settings, @Nullable Replanner replanner, Function<RunningQuery, T> reader) {
        try (RunningQuery running = start(plan, settings, replanner)) {
            T result = reader.apply(running);
            inPlan = false;
            handOverProfile(running);
            return result;
        } finally {
            query = null;
            ticket.release();
        }
    }

    /** The next rows of the query, or null once there are no more. */
    @Nullable
    Batch nextBatch() {
        RunningQuery running = query;
        Batch batch;
        if (buffered != null) {
            batch = buffered.isEmpty() ? null : buffered.remove().take();
        } else {
            batch = running == null ? null : statementMemory.serve(() -> ticket.fetch(running));
        }
        if (batch == null) {
            endQuery();
        }
        return batch;
    }

    double progress() {
        RunningQuery running = query;
        if (running == null) {
            return finished ? 1 : 0;
        }
        return Math.max(0, Math.min(1, running.progress()));
    }

    /** Makes the statement fail with this error, unless it has already failed. Any thread may call this. */
    void stop(ErrorCode code, String message) {
        if (failure.get() == null) {
            TenonException reason = new TenonException(code, message);
            failure.compareAndSet(null, reason);
            context.cancellation().cancel(reason);
        }
    }

    @Override
    public void close() {
        stop(ErrorCode.CLOSED, "The result is closed");
        synchronized (this) {
            try (memory) {
                endQuery();
            } finally {
                ticket.release();
                if (isStatement) {
                    statementMemory.close();
                }
            }
        }
        session.forget(this);
    }

    private void handOverProfile(RunningQuery ended) {
        if (profilePending) {
            profilePending = false;
            ProfiledPlan ran = ended.profile();
            ran.counters().setElapsed(System.nanoTime() - startNanoseconds);
            session.keepProfile(new Explanation(ran.plan(), ran.counters(), hints.outcomes()));
        }
    }

    private void endQuery() {
        RunningQuery running = query;
        finished = true;
        query = null;
        if (timeout != null) {
            timeout.cancel(false);
        }
        if (running != null) {
            running.close();
            handOverProfile(running);
        }
        release();
    }

    private static RemoteTransactions remoteTransactions(QueryContext context, MemoryAccount memory) {
        return new RemoteTransactions(
                context.cancellation(),
                memory,
                context.temporaryFiles(),
                !context.settings().runsOnCluster());
    }

    /** Lets go of the tables and attached servers that the statement has read. */
    void release() {
        if (buffered != null) {
            buffered.forEach(Chunk::free);
            buffered = null;
        }
        remote.close();
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }

    /** The pipes that the statement has read, by path. */
    Map<String, FileRef> pipes() {
        return pipes;
    }
}
