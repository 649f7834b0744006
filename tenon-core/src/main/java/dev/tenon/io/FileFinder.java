package dev.tenon.io;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Expands paths to files: a file itself, all files under a folder, or those that match a {@link Glob}, in which {@code
 * **} matches any number of folders. An instance serves one listing.
 *
 * <p>Links are followed, and each file is found once, however many paths lead to it; a path without links is preferred.
 * Writers' own files ({@code _SUCCESS}, checksums, unfinished copies) are found only by a pattern that spells their
 * prefix or suffix.
 */
public final class FileFinder {
    /** Hadoop's, Flume's, Flink's and browsers' unfinished files, markers of folders on S3, and what desktops leave. */
    private static final Pattern NOT_DATA = Pattern.compile(
            ".*(\\._COPYING_|_\\$folder\\$|\\.(crdownload|filepart|in-?progress|pending|tmp|partial|crc)|~)|.+\\..+\\.part"
                    + "|~\\$.*|Thumbs\\.db|desktop\\.ini",
            Pattern.DOTALL);

    private final FileStore store;
    private final Consumer<List<FileRef>> onListing;

    /** By canonical paths. */
    private final Map<String, List<FileRef>> listings = new HashMap<>();

    private final Map<String, Predicate<String>> globs = new HashMap<>();

    private final List<Found> files = new ArrayList<>();
    private final Map<String, List<Found>> filesByPath = new HashMap<>();

    /** The path by which each file was first reached, under its canonical one. */
    private final Map<String, String> filePaths = new HashMap<>();

    /** Pending steps. Those through a link go last, so that a path without links is found first. */
    private final Deque<Step> steps = new ArrayDeque<>();

    public record Found(FileRef file, String canonicalPath) {}

    /** An entry, and the parts of the glob that are left to match under it. With none left, all of it is wanted. */
    private record Step(FileRef entry, String canonicalPath, List<String> parts) {}

    private record Visit(String canonicalPath, List<String> parts) {}

    /** {@code onListing} is given the entries of each folder that is listed, all of which the finder retains. */
    public FileFinder(FileStore store, Consumer<List<FileRef>> onListing) {
        this.store = store;
        this.onListing = onListing;
    }

    /**
     * Adds the files of a path in name order, and returns whether it has any, even if they were found before. Only an
     * identical path adds its files a second time.
     */
    public boolean add(String path) {
        List<Found> again = filesByPath.get(path);
        if (again != null) {
            files.addAll(again);
            return true;
        }
        start(path).ifPresent(steps::add);
        int before = files.size();
        boolean any = false;
        Map<Visit, String> folderPaths = new HashMap<>();
        while (!steps.isEmpty()) {
            Step step = steps.removeFirst();
            String reached = step.entry().path();
            if (step.entry().isFolder()) {
                if (isFirst(folderPaths.putIfAbsent(new Visit(step.canonicalPath(), step.parts()), reached), reached)) {
                    enter(step);
                }
            } else if (step.parts().isEmpty()) {
                any = true;
                if (isFirst(filePaths.putIfAbsent(step.canonicalPath(), reached), reached)) {
                    files.add(new Found(step.entry(), step.canonicalPath()));
                }
            }
        }
        List<Found> added = files.subList(before, files.size());
        added.sort(Comparator.comparing(found -> found.file().path()));
        filesByPath.put(path, List.copyOf(added));
        return any;
    }

    public List<Found> files() {
        return List.copyOf(files);
    }

    /** The entries of each folder that was listed, hidden ones included, by the folder's canonical path. */
    public Map<String, List<FileRef>> listings() {
        return Collections.unmodifiableMap(listings);
    }

    /** The error for a path that has no files. */
    public TenonException notFound(String path) {
        String problem;
        if (!path.isEmpty() && store.exists(path)) {
            problem = "Folder \"" + path + "\" holds no data file";
        } else if (Glob.hasWildcard(path)) {
            problem = "No file matches \"" + path + "\"";
        } else {
            problem = "File \"" + path + "\" does not exist"
                    + nearPath(path)
                            .map(near -> "; did you mean \"" + near + "\"?")
                            .orElse("");
        }
        return new TenonException(ErrorCode.FILE_NOT_FOUND, problem);
    }

    /** Whether a scan of its folder includes an entry. */
    public static boolean isVisible(FileRef entry) {
        return !isHidden(entry.name())
                && (entry.isFolder() || !NOT_DATA.matcher(entry.name()).matches());
    }

    private Optional<Step> start(String path) {
        if (path.startsWith("jdbc:")) {
            // The path is not quoted, as it may hold a password.
            throw new TenonException(ErrorCode.FILE_NOT_FOUND, "A JDBC URL is no file; read its tables through ATTACH");
        }

        Optional<FileRef> exact = path.isEmpty() ? Optional.empty() : store.find(path);
        if (exact.isPresent() || !Glob.hasWildcard(path)) {
            return exact.map(entry -> new Step(entry, store.canonicalPath(path), List.of()));
        }
        String root = FilePaths.root(path);
        List<String> parts = Arrays.stream(path.substring(root.length()).split("/", -1))
                .filter(part -> !part.isEmpty())
                .toList();
        return Optional.of(
                new Step(new FileRef(store, root, FileRef.Kind.FOLDER, 0, null), store.canonicalPath(root), parts));
    }

    private void enter(Step folder) {
        List<String> parts = folder.parts();
        if (parts.isEmpty() || parts.get(0).equals("**")) {
            entries(folder).stream()
                    .filter(entry -> (parts.isEmpty() || entry.kind() != FileRef.Kind.FILE) && isVisible(entry))
                    .forEach(entry -> follow(folder, entry, parts)
                            // A link to an ancestor is a cycle, and would bring in this folder's siblings.
                            .filter(step -> entry.kind() != FileRef.Kind.LINK
                                    || !FilePaths.upFrom(folder.canonicalPath()).contains(step.canonicalPath()))
                            .ifPresent(step -> schedule(folder, step)));
            if (!parts.isEmpty()) {
                List<String> rest = parts.size() == 1 ? List.of("*") : parts.subList(1, parts.size());
                steps.addFirst(new Step(folder.entry(), folder.canonicalPath(), rest));
            }
            return;
        }
        List<String> rest = parts.subList(1, parts.size());
        for (Step step : matches(folder, parts.get(0), rest)) {
            // A folder among the matches of *.csv is not data, but those of sales/year=* are.
            if (!rest.isEmpty()
                    || !step.entry().isFolder()
                    || step.entry().name().contains("=")) {
                schedule(folder, step);
            }
        }
    }

    private List<Step> matches(Step folder, String part, List<String> rest) {
        String path = FilePaths.child(folder.entry().path(), part);
        if (!Glob.hasWildcard(part) || store.exists(path)) {
            return store.find(path).map(entry -> new Step(entry, store.canonicalPath(path), rest)).stream()
                    .toList();
        }
        Predicate<String> glob =
                globs.computeIfAbsent(part, text -> Glob.compile(text).asMatchPredicate());
        boolean wantsHidden = isHidden(part) || NOT_DATA.matcher("a." + part).matches();
        return entries(folder).stream()
                .filter(entry -> glob.test(entry.name()) && (wantsHidden || isVisible(entry)))
                .flatMap(entry -> follow(folder, entry, rest).stream())
                .toList();
    }

    /** A dangling link may stand for data on a disk that is not mounted, so it is an error where it would be read. */
    private Optional<Step> follow(Step folder, FileRef entry, List<String> parts) {
        String path = FilePaths.child(folder.entry().path(), entry.name());
        if (path.indexOf('\uFFFD') >= 0 && !store.exists(path)) {
            throw new TenonException(
                    ErrorCode.INPUT_OUTPUT,
                    "Cannot read \"" + path + "\": its name is not in the encoding of this locale; rename it");
        }
        if (entry.kind() != FileRef.Kind.LINK) {
            return Optional.of(new Step(
                    entry.in(entry.store(), path), FilePaths.child(folder.canonicalPath(), entry.name()), parts));
        }
        Optional<FileRef> target = store.find(path);
        if (target.isEmpty() && (parts.isEmpty() || entry.name().contains("="))) {
            throw new TenonException(
                    ErrorCode.FILE_NOT_FOUND,
                    "\"" + path + "\" is a link that leads nowhere; mend or remove it, or leave it out with a glob");
        }
        return target.map(found -> new Step(found, store.canonicalPath(path), parts));
    }

    private void schedule(Step folder, Step step) {
        if (step.canonicalPath()
                .equals(FilePaths.child(folder.canonicalPath(), step.entry().name()))) {
            steps.addFirst(step);
        } else {
            steps.addLast(step);
        }
    }

    private List<FileRef> entries(Step folder) {
        return listings.computeIfAbsent(folder.canonicalPath(), key -> {
            List<FileRef> entries = store.list(folder.entry().path());
            onListing.accept(entries);
            return entries;
        });
    }

    /**
     * Returns whether no earlier path reached the same file or folder. It is an error if the two paths give it
     * different partitions.
     */
    private static boolean isFirst(@Nullable String earlier, String path) {
        if (earlier == null) {
            return true;
        }
        Map<String, String> partitions = partitionFolders(earlier);
        partitionFolders(path).forEach((key, name) -> {
            if (!partitions.getOrDefault(key, name).equals(name)) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A link makes \"%s\" and \"%s\" the same data in two partitions; remove it, or leave one out with a glob"
                                .formatted(earlier, path));
            }
        });
        return false;
    }

    private static Map<String, String> partitionFolders(String path) {
        return FilePaths.names(path).stream()
                .filter(name -> name.indexOf('=') > 0)
                .collect(Collectors.toMap(
                        name -> name.substring(0, name.indexOf('=')), name -> name, (outer, inner) -> inner));
    }

    /** A partition's key may start with an underscore, but {@code _tmp.} is how Hive starts unfinished output. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && (!name.contains("=") || name.startsWith("_tmp.")));
    }

    /** The path with its first missing part replaced by a near name, if that leads to something. */
    private Optional<String> nearPath(String path) {
        int start = FilePaths.root(path).length();
        int end = path.indexOf('/', start);
        while (end >= 0
                && store.find(path.substring(0, end)).filter(FileRef::isFolder).isPresent()) {
            start = end + 1;
            end = path.indexOf('/', start);
        }
        String folder = path.substring(0, start);
        String rest = end < 0 ? "" : path.substring(end);
        List<String> names = store.list(folder).stream()
                .filter(FileFinder::isVisible)
                .map(FileRef::name)
                .toList();
        return NearNames.nearest(path.substring(start, path.length() - rest.length()), names)
                .map(name -> folder + name + rest)
                .filter(near -> store.find(near).isPresent());
    }
}
