package dev.tenon.io;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of this machine. A relative path starts at the working folder, and {@code ~/} at the user's home.
 *
 * @param durable whether what is written must survive a crash of the machine
 * @param pipe what every path opens, in the store of a drained pipe
 */
public record LocalFileStore(boolean durable, @Nullable InputFile pipe) implements FileStore {
    /** A channel copies through a native buffer of the requested size, which should fit in the CPU cache. */
    private static final int MAX_TRANSFER_BYTES = 128 * 1024;

    /** These may lead to the file that the process's output is redirected to, which a new file must not replace. */
    private static final Pattern OPEN_STREAM = Pattern.compile("/dev/(std(in|out|err)|fd/.*)|/proc/[^/]+/fd/.*");

    private static final boolean IS_UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    /** The attributes that one system call gives. */
    private static final String STATUS =
            (IS_UNIX ? "unix:ino,ctime," : "") + "lastModifiedTime,size,isDirectory,isSymbolicLink,isOther";

    public LocalFileStore(boolean durable) {
        this(durable, null);
    }

    public LocalFileStore() {
        this(true);
    }

    @Override
    public Optional<FileRef> find(String path) {
        try {
            return Optional.of(describe(path, resolve(path))
                    .orElseThrow(() -> TenonException.unsupported(
                            "\"" + path + "\" is a pipe or a device, and using one as a file")));
        } catch (AccessDeniedException e) {
            throw failure("read", path, e);
        } catch (FileSystemException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public Optional<FileRef> drain(String path) {
        return IS_UNIX
                ? PipeCopy.of(path, resolve(path), OPEN_STREAM.matcher(path).matches())
                        .map(copy -> new FileRef(
                                new LocalFileStore(false, copy), path, FileRef.Kind.FILE, copy.size(), null))
                : Optional.empty();
    }

    @Override
    public boolean exists(String path) {
        return Files.exists(resolve(path));
    }

    @Override
    public String canonicalPath(String path) {
        return realPath(path).replace(File.separatorChar, '/');
    }

    @Override
    public List<FileRef> list(String folder) {
        List<FileRef> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(resolve(folder))) {
            for (Path entry : entries) {
                try {
                    describe(FilePaths.child(folder, entry.getFileName().toString()), entry, LinkOption.NOFOLLOW_LINKS)
                            .ifPresent(found::add);
                } catch (NoSuchFileException removed) {
                    // It was removed during the listing.
                }
            }
        } catch (IOException e) {
            throw failure("list", folder, e);
        }
        found.sort(Comparator.comparing(FileRef::path));
        return found;
    }

    /** Empty for a pipe or a device. */
    private Optional<FileRef> describe(String path, Path file, LinkOption... links) throws IOException {
        Map<String, Object> status = Files.readAttributes(file, STATUS, links);
        if (Boolean.TRUE.equals(status.get("isOther"))) {
            return Optional.empty();
        }
        FileRef.Kind kind = Boolean.TRUE.equals(status.get("isDirectory"))
                ? FileRef.Kind.FOLDER
                : Boolean.TRUE.equals(status.get("isSymbolicLink")) ? FileRef.Kind.LINK : FileRef.Kind.FILE;
        FileTime modified = (FileTime) requireNonNull(status.get("lastModifiedTime"));
        FileVersion version = new FileVersion(
                (Long) status.getOrDefault("ino", 0L),
                modified.toInstant(),
                ((FileTime) status.getOrDefault("ctime", modified)).toInstant());
        return Optional.of(new FileRef(this, path, kind, (Long) requireNonNull(status.get("size")), version));
    }

    /**
     * Called after each read, so it checks only ctime, which every write, rename and link sets. That takes a third of
     * the time of a full check.
     */
    @Override
    public boolean isCurrent(FileRef file) {
        FileVersion version = file.version();
        if (!IS_UNIX || version == null || version.isCoarse()) {
            return FileStore.super.isCurrent(file);
        }
        try {
            return FileTime.from(version.statusChanged())
                    .equals(Files.getAttribute(resolve(file.path()), "unix:ctime"));
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw failure("read", file.path(), e);
        }
    }

    @Override
    public InputFile open(String path) {
        try {
            return pipe != null ? pipe : new Input(path, FileChannel.open(resolve(path)));
        } catch (NoSuchFileException e) {
            throw FileRef.changed(path);
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public OutputFile create(String path) {
        if (OPEN_STREAM.matcher(path).matches()) {
            throw new TenonException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot write \"" + path
                            + "\": it is a stream, not a file; to print CSV, run the query with --format csv");
        }
        Optional<FileRef> old = find(path);
        if (path.endsWith("/") || old.filter(FileRef::isFolder).isPresent()) {
            throw new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + path + "\": it is a folder");
        }
        try {
            Path target = old.isPresent() ? resolve(path).toRealPath() : resolve(path);
            // The leading dot hides the unfinished file from scans of its folder.
            Path temporary = target.resolveSibling(".tenon-" + UUID.randomUUID() + ".tmp");
            FileChannel channel = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            return new Output(path, target, temporary, channel, durable);
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    @Override
    public Optional<byte[]> readAll(String path) {
        try {
            return Optional.of(Files.readAllBytes(resolve(path)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public void createFolder(String path) {
        Path folder = resolve(path).toAbsolutePath();
        if (!Files.isDirectory(folder)) {
            String parent = requireNonNull(folder.getParent()).toString();
            createFolder(parent);
            try {
                Files.createDirectories(folder);
            } catch (FileAlreadyExistsException e) {
                throw new TenonException(ErrorCode.INPUT_OUTPUT, "\"" + path + "\" is a file, not a folder", e);
            } catch (IOException e) {
                throw failure("create", path, e);
            }
            sync(parent);
        }
    }

    @Override
    public void sync(String folder) {
        // Windows cannot open a folder, and needs no such step.
        if (durable
                && resolve(folder).getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(resolve(folder))) {
                channel.force(true);
            } catch (IOException e) {
                throw failure("sync", folder, e);
            }
        }
    }

    @Override
    public void move(String from, String to) {
        try {
            Files.move(resolve(from), resolve(to), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("move \"" + from + "\" to", to, e);
        }
    }

    @Override
    public void delete(String path) {
        try {
            Files.deleteIfExists(resolve(path));
        } catch (IOException e) {
            throw failure("remove", path, e);
        }
    }

    @Override
    public Optional<Lock> tryLock(String path) {
        try {
            return LocalLock.tryLock(
                    resolve(FilePaths.parent(path)).toRealPath().resolve(FilePaths.name(path)));
        } catch (IOException e) {
            throw failure("lock", path, e);
        }
    }

    /** The absolute path, with links resolved, of a file or folder that exists. */
    public static String realPath(String path) {
        try {
            return resolve(path).toRealPath().toString();
        } catch (IOException e) {
            throw failure("open", path, e);
        }
    }

    static Path resolve(String path) {
        try {
            boolean atHome = path.equals("~") || path.startsWith("~/");
            return atHome ? Path.of(System.getProperty("user.home"), path.substring(1)) : Path.of(path);
        } catch (InvalidPathException e) {
            String hint =
                    path.chars().allMatch(c -> c < 0x80) ? "" : "; start Java in a UTF-8 locale, as LC_ALL=C.UTF-8";
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "\"" + path + "\" is not a path: " + e.getReason() + hint, e);
        }
    }

    static TenonException failure(String action, String path, IOException cause) {
        String reason = cause instanceof FileSystemException named ? named.getReason() : cause.getMessage();
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof NoSuchFileException) {
            reason = "its folder does not exist";
        }
        return new TenonException(
                ErrorCode.INPUT_OUTPUT,
                "Cannot %s \"%s\": %s".formatted(action, path, reason == null ? "the system refused" : reason),
                cause);
    }

    private record Input(String path, FileChannel channel) implements InputFile {
        @Override
        public void read(long position, byte[] target, int offset, int length) {
            try {
                for (int done = 0; done < length; ) {
                    int wanted = Math.min(MAX_TRANSFER_BYTES, length - done);
                    int count = channel.read(ByteBuffer.wrap(target, offset + done, wanted), position + done);
                    if (count < 0) {
                        throw FileRef.changed(path);
                    }
                    done += count;
                }
            } catch (IOException e) {
                throw failure("read", path, e);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw failure("close", path, e);
            }
        }
    }

    private record Output(String path, Path target, Path temporary, FileChannel channel, boolean durable)
            implements OutputFile {
        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                for (int done = 0; done < length; ) {
                    done += channel.write(
                            ByteBuffer.wrap(bytes, offset + done, Math.min(MAX_TRANSFER_BYTES, length - done)));
                }
            } catch (IOException e) {
                throw failure("write", path, e);
            }
        }

        @Override
        public void commit() {
            try {
                // Without this, a crash could keep the rename and lose the bytes, and so lose the old file too.
                if (durable) {
                    channel.force(false);
                }
                channel.close();
                if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
                }
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw failure("write", path, e);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
                Files.deleteIfExists(temporary);
            } catch (IOException e) {
                throw failure("write", path, e);
            }
        }
    }
}
