package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.ClusterBackend;
import dev.tenon.error.Cancellation;
import dev.tenon.execute.LocalBackend;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.function.UserFunction;
import dev.tenon.io.ConfinedFileStore;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.SchemeRouter;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.remote.Attachments;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import dev.tenon.storage.ScratchFolder;
import dev.tenon.storage.Store;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * The state of one database in this JVM: its store, memory budget, worker pool and admission queue. Every {@link Database}
 * opened on one folder shares one, by reference count. Thread-safe.
 */
final class Engine {
    /** The open engines, by the real paths of their folders. A folder must have one, since only one could write to it. */
    private static final Map<String, Engine> OPEN = new HashMap<>();

    /** All databases of the JVM reserve from this too, since each has by default a limit that only one could use up. */
    private static final MemoryBudget HEAP = MemoryBudget.ofHeap(Settings.DEFAULTS.get(Setting.MEMORY_LIMIT));

    private final Store store;
    private final Admission admission = new Admission();
    private final Function<Path, TemporaryFiles> temporaryFiles;
    private final Platform local;
    /** The clusters that its sessions have used, by their URLs. */
    private final Map<String, Platform> clusters = new HashMap<>();

    /** Starts its thread only when a statement has a timeout. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Engine::timerThread);

    /** The platforms of confined sessions, by their allowed folders, so that pooled connections share cached file metadata. */
    private final Map<List<String>, Platform> confined = new ConcurrentHashMap<>();

    private final AtomicReference<FunctionRegistry> functions = new AtomicReference<>(FunctionRegistry.BUILT_IN);
    private final Attachments attachments = new Attachments();
    private int users = 1;

    /** Tests pass a store and files that fail on demand. */
    Engine(Store store, Function<Path, TemporaryFiles> temporaryFiles) {
        this.store = store;
        this.local = new Platform(
                new LocalBackend(),
                new SchemeRouter(new LocalFileStore()),
                store.memory().cache());
        this.temporaryFiles = temporaryFiles;
        timer.setRemoveOnCancelPolicy(true);
        removeLeftovers(Settings.DEFAULTS);
    }

    static Engine temporary() {
        return new Engine(new Store(newBudget()), TemporaryDirectory::new);
    }

    /** Opens the engine of a folder, or shares the open one. Each call needs its own {@link #release}. */
    static Engine inFolder(String folder) {
        FileStore disk = new LocalFileStore();
        disk.createFolder(folder);
        synchronized (OPEN) {
            return requireNonNull(OPEN.compute(LocalFileStore.realPath(folder), (path, open) -> {
                if (open == null) {
                    return new Engine(new Store(newBudget(), disk, path), TemporaryDirectory::new);
                }
                open.users++;
                return open;
            }));
        }
    }

    /** Removes the temporary files that killed processes left in the {@code temp_directory} of these settings. */
    static void removeLeftovers(Settings settings) {
        Path folder = Path.of(settings.get(Setting.TEMP_DIRECTORY));
        new TemporaryDirectory(folder).removeLeftovers();
        ScratchFolder.removeLeftovers(folder);
    }

    /** Drops one reference. The last one closes the engine. */
    void release() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.values().remove(this);
                local.backend().close();
                synchronized (clusters) {
                    clusters.values().forEach(platform -> platform.backend().close());
                }
                timer.shutdownNow();
                attachments.close();
                try {
                    store.close();
                } finally {
                    memory().leaveParent();
                }
            }
        }
    }

    Store store() {
        return store;
    }

    FunctionRegistry functions() {
        return requireNonNull(functions.get());
    }

    void register(UserFunction function) {
        functions.updateAndGet(registry -> registry.with(function));
    }

    Admission admission() {
        return admission;
    }

    Attachments attachments() {
        return attachments;
    }

    /**
     * The platform that sees only these folders, given as real paths. It excludes the database's own folder: whoever can write
     * a manifest can name any file in it.
     */
    Platform confinedTo(List<String> folders) {
        return confined.computeIfAbsent(
                folders,
                unused -> new Platform(
                        local.backend(),
                        new ConfinedFileStore(folders, store.path().stream().toList()),
                        memory().cache()));
    }

    MemoryBudget memory() {
        return store.memory();
    }

    TemporaryFiles temporaryFiles(Settings settings) {
        return temporaryFiles.apply(Path.of(settings.get(Setting.TEMP_DIRECTORY)));
    }

    /** The platform for these settings. It connects to their cluster on first use. */
    Platform platform(Settings settings, Cancellation cancellation) {
        if (!settings.runsOnCluster()) {
            return local;
        }
        synchronized (clusters) {
            return clusters.computeIfAbsent(settings.get(Setting.CLUSTER), url -> {
                ClusterBackend backend = ClusterBackend.connect(url, cancellation);
                return new Platform(backend, new SchemeRouter(backend.files()), memory().cache());
            });
        }
    }

    Future<?> schedule(Runnable action, long delayNanos) {
        return timer.schedule(action, delayNanos, TimeUnit.NANOSECONDS);
    }

    private static MemoryBudget newBudget() {
        return HEAP.part(HEAP.limit());
    }

    private static Thread timerThread(Runnable work) {
        Thread thread = new Thread(work, "tenon-timeouts");
        thread.setDaemon(true);
        return thread;
    }
}
