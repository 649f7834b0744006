package dev.tenon.spark;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.FilePaths;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.FileVersion;
import dev.tenon.io.InputFile;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.OutputFile;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A file store on Hadoop's file systems. A path without a scheme resolves on every executor as it does on the driver.
 *
 * @param settings the driver's Hadoop settings that differ from the defaults
 */
record HadoopFileStore(URI workingFolder, URI location, Map<String, String> settings) implements FileStore {
    private static final Pattern URL = Pattern.compile("file:/.*|[a-zA-Z][a-zA-Z0-9+.-]+://.*", Pattern.DOTALL);

    private static final FileStore DISK = new LocalFileStore();

    /** Cached, since creating a configuration parses Hadoop's default files. */
    private static final Map<Map<String, String>, Configuration> CONFIGURATIONS = new ConcurrentHashMap<>();

    private interface Access<T> {
        T apply(FileSystem system, Path path) throws IOException;
    }

    static HadoopFileStore of(Configuration driver) {
        Map<String, String> settings = new HashMap<>();
        for (Map.Entry<String, String> setting : driver) {
            String[] sources = driver.getPropertySources(setting.getKey());
            if (sources == null || !sources[sources.length - 1].endsWith("-default.xml")) {
                settings.put(setting.getKey(), setting.getValue());
            }
        }
        try {
            FileSystem standard = FileSystem.get(driver);
            return new HadoopFileStore(
                    standard.getWorkingDirectory().toUri(),
                    standard.getHomeDirectory().toUri(),
                    settings);
        } catch (IOException | IllegalArgumentException failure) {
            throw failure("open", FileSystem.getDefaultUri(driver).toString(), failure);
        }
    }

    @Override
    public Optional<FileRef> find(String path) {
        return localPath(path)
                .map(local -> DISK.find(local).map(found -> found.in(this, path)))
                .orElseGet(() -> access("read", path, (system, file) -> {
                    try {
                        return Optional.of(reference(path, system.getFileStatus(file)));
                    } catch (FileNotFoundException missing) {
                        return Optional.empty();
                    }
                }));
    }

    @Override
    public boolean exists(String path) {
        return localPath(path).map(DISK::exists).orElseGet(() -> find(path).isPresent());
    }

    @Override
    public String canonicalPath(String path) {
        Optional<String> local = localPath(path).map(DISK::canonicalPath);
        if (local.isPresent()) {
            return workingFolder.getScheme().equals("file") ? local.get() : "file://" + local.get();
        }
        URI uri = access("open", path, FileSystem::makeQualified).toUri();
        return uri.getScheme() + "://" + Objects.toString(uri.getAuthority(), "") + uri.getPath();
    }

    @Override
    public List<FileRef> list(String folder) {
        Optional<String> local = localPath(folder);
        if (local.isPresent()) {
            return DISK.list(local.get()).stream()
                    .map(entry -> entry.in(this, FilePaths.child(folder, entry.name())))
                    .toList();
        }
        FileStatus[] entries = access("list", folder, FileSystem::listStatus);
        return Arrays.stream(entries)
                .map(entry -> reference(FilePaths.child(folder, entry.getPath().getName()), entry))
                .sorted(Comparator.comparing(FileRef::path))
                .toList();
    }

    @Override
    public InputFile open(String path) {
        return new Input(path, access("read", path, FileSystem::open));
    }

    @Override
    public OutputFile create(String path) {
        return localPath(path)
                .map(local -> DISK.create(local + (path.endsWith("/") ? "/" : "")))
                .orElseGet(() -> access("write", path, (system, file) -> new HadoopOutputFile(path, system, file)));
    }

    @Override
    public Optional<byte[]> readAll(String path) {
        return find(path)
                .map(found -> access("read", path, (system, file) -> {
                    try (InputStream bytes = system.open(file)) {
                        return bytes.readAllBytes();
                    }
                }));
    }

    @Override
    public void createFolder(String path) {
        localPath(path).ifPresentOrElse(DISK::createFolder, () -> require("create", path, FileSystem::mkdirs));
    }

    /** Only a local folder needs this: on a shared file system, a rename is durable when it returns. */
    @Override
    public void sync(String folder) {
        localPath(folder).ifPresent(DISK::sync);
    }

    @Override
    public void move(String from, String to) {
        localPath(from)
                .ifPresentOrElse(
                        local -> DISK.move(local, localPath(to).orElseThrow()),
                        () -> require(
                                "move \"" + from + "\" to", to, (system, file) -> system.rename(resolve(from), file)));
    }

    @Override
    public void delete(String path) {
        localPath(path)
                .ifPresentOrElse(
                        DISK::delete, () -> access("remove", path, (system, file) -> system.delete(file, false)));
    }

    /** Hadoop has no locks, so creating the file takes the lock. It is not released if the process dies. */
    @Override
    public Optional<Lock> tryLock(String path) {
        return localPath(path)
                .map(DISK::tryLock)
                .orElseGet(() -> access("lock", path, (system, file) -> {
                    try {
                        system.create(file, false).close();
                        return Optional.<Lock>of(() -> delete(path));
                    } catch (FileAlreadyExistsException held) {
                        return Optional.empty();
                    }
                }));
    }

    /** HDFS only appends to a file, and the clients of object stores fail when the object that they read is replaced. */
    @Override
    public boolean overwritesInPlace(String path) {
        return localPath(path).isPresent();
    }

    @Override
    public boolean takesUrls() {
        return true;
    }

    static TenonException failure(String action, String path, Exception cause) {
        return new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "Cannot %s \"%s\": %s".formatted(action, path, SparkFailures.firstLine(cause)),
                cause);
    }

    private FileRef reference(String path, FileStatus status) {
        return new FileRef(
                this,
                path,
                status.isDirectory() ? FileRef.Kind.FOLDER : FileRef.Kind.FILE,
                status.getLen(),
                FileVersion.ofTime(Instant.ofEpochMilli(status.getModificationTime())));
    }

    /**
     * The path on the local disk, if it is local. Such paths bypass Hadoop's local file system, which has no links,
     * locks, status change times, folder sync or atomic replace.
     */
    private Optional<String> localPath(String path) {
        try {
            URI uri = resolve(path).toUri();
            return "file".equals(uri.getScheme()) ? Optional.of(uri.getPath()) : Optional.empty();
        } catch (IllegalArgumentException malformed) {
            throw failure("open", path, malformed);
        }
    }

    private void require(String action, String path, Access<Boolean> work) {
        if (!access(action, path, work)) {
            throw new TenonException(
                    ErrorCode.INPUT_OUTPUT, "Cannot %s \"%s\": the file system refused".formatted(action, path));
        }
    }

    /**
     * Runs an operation on the path's file system. Local files are read without Hadoop's checksum files, which go stale
     * when another program writes.
     */
    private <T> T access(String action, String path, Access<T> work) {
        try {
            Path file = resolve(path);
            FileSystem system =
                    file.getFileSystem(CONFIGURATIONS.computeIfAbsent(settings, HadoopFileStore::configuration));
            return work.apply(system instanceof LocalFileSystem local ? local.getRawFileSystem() : system, file);
        } catch (TenonException known) {
            throw known;
        } catch (IOException | RuntimeException failure) {
            throw failure(action, path, failure);
        }
    }

    private Path resolve(String path) {
        if (URL.matcher(path).matches()) {
            return new Path(path);
        }
        boolean atHome = path.equals("~") || path.startsWith("~/");
        String rest = atHome ? "." + path.substring(1) : path;
        // The three-part constructor keeps a colon in a name from being read as a scheme.
        return new Path(new Path(atHome ? location : workingFolder), new Path(null, null, rest.isEmpty() ? "." : rest));
    }

    private static Configuration configuration(Map<String, String> settings) {
        Configuration configuration = new Configuration();
        settings.forEach(configuration::set);
        return configuration;
    }

    private record Input(String path, FSDataInputStream stream) implements InputFile {
        /** Hadoop copies local reads through a native buffer of the requested size, which should fit the CPU cache. */
        private static final int MAX_LOCAL_BYTES = 128 << 10;

        @Override
        public void read(long position, byte[] target, int offset, int length) {
            int step = stream.getWrappedStream() instanceof BufferedFSInputStream ? MAX_LOCAL_BYTES : length;
            try {
                for (int done = 0; done < length; done += step) {
                    stream.readFully(position + done, target, offset + done, Math.min(step, length - done));
                }
            } catch (EOFException shorter) {
                throw FileRef.changed(path);
            } catch (IOException failure) {
                throw failure("read", path, failure);
            }
        }

        @Override
        public void close() {
            try {
                stream.close();
            } catch (IOException failure) {
                throw failure("close", path, failure);
            }
        }
    }
}
