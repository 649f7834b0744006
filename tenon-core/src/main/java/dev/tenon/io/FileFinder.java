package dev.tenon.io;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Finds the files that a path stands for: itself, all those under a folder, or those that match a glob. In a glob,
 * {@code *}, {@code ?} and {@code [a-z]} match within one name, and {@code **} matches any number of folders.
 *
 * <p>Names that start with a dot or an underscore belong to writers ({@code _SUCCESS}, checksums, unfinished files) and
 * are found only by a pattern that starts the same way.
 */
public final class FileFinder {
    private static final Pattern WILDCARD = Pattern.compile("\\*|\\?|\\[(!?)([^\\]]+)]");
    private static final Pattern URL_START = Pattern.compile("[a-zA-Z][a-zA-Z0-9+]+://[^/]*/?");

    private final FileStore store;

    public FileFinder(FileStore store) {
        this.store = store;
    }

    /** At least one file, in the order of their paths. */
    public List<FileRef> find(String path) {
        if (URL_START.matcher(path).lookingAt() && !store.takesUrls()) {
            throw TenonException.unsupported("Reading from a URL, such as \"" + path + "\", without a cluster");
        }
        Set<FileRef> files = new LinkedHashSet<>();
        Optional<FileRef> exact = path.isEmpty() ? Optional.empty() : store.find(path);
        if (exact.isPresent()) {
            addAll(exact.get(), files);
        } else if (WILDCARD.matcher(path).find()) {
            List<String> parts = Arrays.stream(
                            path.substring(rootOf(path).length()).split("/", -1))
                    .filter(part -> !part.isEmpty())
                    .toList();
            addMatches(rootOf(path), parts, files);
        } else {
            throw new TenonException(
                    ErrorCode.FILE_NOT_FOUND,
                    "File \"" + path + "\" does not exist"
                            + nearPath(path)
                                    .map(near -> "; did you mean \"" + near + "\"?")
                                    .orElse(""));
        }
        if (files.isEmpty()) {
            String problem = exact.isPresent() ? "Folder \"%s\" holds no data file" : "No file matches \"%s\"";
            throw new TenonException(ErrorCode.FILE_NOT_FOUND, problem.formatted(path));
        }
        return files.stream().sorted(Comparator.comparing(FileRef::path)).toList();
    }

    /** The files that a scan of a folder would read, if there is such a folder. */
    public List<FileRef> under(String folder) {
        Set<FileRef> files = new LinkedHashSet<>();
        store.find(folder).filter(FileRef::isFolder).ifPresent(found -> addAll(found, files));
        return List.copyOf(files);
    }

    private void addAll(FileRef entry, Set<FileRef> files) {
        if (entry.isFolder()) {
            visibleEntries(entry.path()).forEach(child -> addAll(child, files));
        } else {
            files.add(entry);
        }
    }

    private void addMatches(String folder, List<String> parts, Set<FileRef> files) {
        String part = parts.get(0);
        List<String> rest = parts.subList(1, parts.size());
        if (part.equals("**")) {
            addMatches(folder, rest.isEmpty() ? List.of("*") : rest, files);
            visibleEntries(folder)
                    .filter(FileRef::isFolder)
                    .forEach(child -> addMatches(child.path() + "/", parts, files));
            return;
        }
        for (FileRef entry : matching(folder, part)) {
            if (rest.isEmpty()) {
                // A folder among the matches of *.csv is not data, but those of sales/year=* are.
                if (!entry.isFolder() || entry.name().contains("=")) {
                    addAll(entry, files);
                }
            } else if (entry.isFolder()) {
                addMatches(entry.path() + "/", rest, files);
            }
        }
    }

    private List<FileRef> matching(String folder, String part) {
        Optional<FileRef> exact = store.find(folder + part);
        if (exact.isPresent() || !WILDCARD.matcher(part).find()) {
            return exact.stream().toList();
        }
        Pattern pattern = compile(part);
        Stream<FileRef> entries = isHidden(part) ? store.list(folder).stream() : visibleEntries(folder);
        return entries.filter(entry -> pattern.matcher(entry.name()).matches()).toList();
    }

    private Stream<FileRef> visibleEntries(String folder) {
        return store.list(folder).stream().filter(entry -> !isHidden(entry.name()));
    }

    /** The start of the path that names no entry of a folder. */
    private static String rootOf(String path) {
        Matcher url = URL_START.matcher(path);
        if (url.lookingAt()) {
            return url.group();
        }
        return path.startsWith("/") ? "/" : "";
    }

    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    private static Pattern compile(String glob) {
        StringBuilder regex = new StringBuilder();
        Matcher wildcard = WILDCARD.matcher(glob);
        int end = 0;
        for (; wildcard.find(); end = wildcard.end()) {
            regex.append(Pattern.quote(glob.substring(end, wildcard.start())));
            regex.append(
                    switch (wildcard.group()) {
                        case "*" -> ".*";
                        case "?" -> ".";
                        default ->
                            (wildcard.group(1).isEmpty() ? "[" : "[^")
                                    + wildcard.group(2).replaceAll("[\\\\\\[^&]", "\\\\$0") + "]";
                    });
        }
        try {
            return Pattern.compile(regex + Pattern.quote(glob.substring(end)), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "\"" + glob + "\" is not a glob: " + e.getDescription(), e);
        }
    }

    /** The path with its first missing part replaced by a near name, if that leads to something. */
    private Optional<String> nearPath(String path) {
        int start = rootOf(path).length();
        int end = path.indexOf('/', start);
        while (end >= 0
                && store.find(path.substring(0, end)).filter(FileRef::isFolder).isPresent()) {
            start = end + 1;
            end = path.indexOf('/', start);
        }
        String folder = path.substring(0, start);
        String rest = end < 0 ? "" : path.substring(end);
        List<String> names = visibleEntries(folder).map(FileRef::name).toList();
        return NearNames.nearest(path.substring(start, path.length() - rest.length()), names)
                .map(name -> folder + name + rest)
                .filter(near -> store.find(near).isPresent());
    }
}
