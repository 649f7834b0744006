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

/** What all users of one database in this JVM share: its tables, its memory and its threads. Thread-safe. */
final class Engine {
    /** By the real paths of their folders. Only one of them could write to a folder. */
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

    /** By their folders, so that the connections of a pool share what is known of files. */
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

    /** Each call needs its own {@link #release}. */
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

    /** Removes the files that killed processes left where these settings put temporary ones. */
    static void removeLeftovers(Settings settings) {
        Path folder = Path.of(settings.get(Setting.TEMP_DIRECTORY));
        new TemporaryDirectory(folder).removeLeftovers();
        ScratchFolder.removeLeftovers(folder);
    }

    /** The last user's call frees everything. */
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

    /** The folders are real paths. The database's own files are barred: whoever writes a manifest can name any file in it. */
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

    /** Connects to the cluster of these settings, if they name one that has not been used yet. */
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
