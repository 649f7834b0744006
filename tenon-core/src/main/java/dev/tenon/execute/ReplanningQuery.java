package dev.tenon.execute;

import dev.tenon.backend.QueryContext;
import dev.tenon.backend.Replanner;
import dev.tenon.backend.RunningQuery;
import dev.tenon.catalog.source.GivenRows;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A query that may change its plan before it returns its first row: mid-query re-optimization (Kabra and DeWitt, SIGMOD 1998).
 * When the {@link StageScheduler} halts a plan, the reader's thread moves the finished rows out of it, frees the rest, and
 * starts the plan that the {@link Replanner} makes around those rows.
 */
final class ReplanningQuery implements RunningQuery {
    /** Each time counts more rows exactly, so few are needed. The plan after the last runs to its end. */
    private static final int MAX_REPLANS = 6;

    private final QueryContext context;
    private final Executor pool;
    private final Replanner replanner;
    private final QueryProfile profile = new QueryProfile();
    private volatile Attempt attempt;
    private int replans;
    private boolean isFinal;

    /** @param progressBefore what earlier plans had done of the query's work */
    private record Attempt(LocalQuery query, StageScheduler stages, double progressBefore) {}

    ReplanningQuery(PhysicalPlan plan, QueryContext context, Executor pool, Replanner replanner) {
        this.context = context;
        this.pool = pool;
        this.replanner = replanner;
        this.attempt = start(plan, newResources(), new IdentityHashMap<>(), 0);
    }

    @Override
    public @Nullable Batch next() {
        return finalQuery().next();
    }

    @Override
    public <P> long writeTo(TableWriter<P> writer) {
        return finalQuery().writeTo(writer);
    }

    @Override
    public long bytesToResume() {
        return attempt.query().bytesToResume();
    }

    @Override
    public double progress() {
        Attempt current = attempt;
        return current.progressBefore()
                + (1 - current.progressBefore()) * current.query().progress();
    }

    @Override
    public ProfiledPlan profile() {
        return attempt.query().profile();
    }

    @Override
    public void close() {
        attempt.query().close();
    }

    private LocalQuery finalQuery() {
        try {
            while (!isFinal && attempt.query().awaitHalt()) {
                replan();
            }
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
        isFinal = true;
        return attempt.query();
    }

    private void replan() {
        StageScheduler halted = attempt.stages();
        halted.causes().forEach(profile::add);
        IdentityHashMap<PhysicalPlan, Double> projected = new IdentityHashMap<>();
        halted.projections().forEach(projection -> projected.put(projection.node(), projection.unfilteredRows()));
        QueryResources resources = newResources();
        try {
            ChunkStore store = resources.contextFor(new OperatorProfile()).newStore("the finished inputs of a query");
            IdentityHashMap<PhysicalPlan, List<Chunk>> finished = halted.takeFinishedRows();
            finished.replaceAll((input, chunks) -> Lists.map(chunks, chunk -> {
                context.cancellation().check();
                return store.add(chunk.take());
            }));
            close();
            IdentityHashMap<PhysicalPlan, GivenRows> tables = new IdentityHashMap<>();
            finished.forEach((input, chunks) -> tables.put(input, asTable(input, chunks)));
            PhysicalPlan plan = replanner.replan(profile().plan(), tables, projected);
            replans++;
            attempt = start(plan, resources, finished, progress());
        } catch (RuntimeException | Error failure) {
            resources.close();
            throw failure;
        }
    }

    private Attempt start(
            PhysicalPlan plan,
            QueryResources resources,
            IdentityHashMap<PhysicalPlan, List<Chunk>> finished,
            double progress) {
        StageScheduler stages =
                new StageScheduler(plan, finished, replans < MAX_REPLANS, replanner, profile, context.settings());
        return new Attempt(new LocalQuery(plan, resources, profile, stages), stages, progress);
    }

    private QueryResources newResources() {
        return new QueryResources(context, pool, context.settings().get(Setting.THREADS));
    }

    private static GivenRows asTable(PhysicalPlan input, List<Chunk> chunks) {
        return new GivenRows(
                Lists.map(input.columns(), column -> new Field(column.name(), column.type())),
                Lists.map(chunks, chunk -> new GivenRows.Part(chunk.rows(), chunk::read)));
    }
}
