package dev.tenon.io;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Operations on the text of a {@link FileStore}'s paths, which are local paths or URLs. */
public final class FilePaths {
    private static final Pattern URL_START = Pattern.compile("[a-zA-Z][a-zA-Z0-9+]+://[^/]*/?");

    private FilePaths() {}

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The empty folder is the working folder. */
    public static String child(String folder, String name) {
        return folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /** The folder that holds a path. A root is its own parent. */
    public static String parent(String path) {
        return path.substring(0, Math.max(root(path).length(), path.lastIndexOf('/')));
    }

    /** A folder and all those above it, the nearest first. */
    public static List<String> upFrom(String folder) {
        List<String> folders = new ArrayList<>(List.of(folder));
        for (String at = folder; !parent(at).equals(at); at = parent(at)) {
            folders.add(parent(at));
        }
        return folders;
    }

    /** The names along a path, with {@code .} and {@code ..} resolved by their text. */
    public static List<String> names(String path) {
        List<String> names = new ArrayList<>();
        for (String name : path.substring(root(path).length()).split("/", -1)) {
            if (name.equals("..") && !names.isEmpty()) {
                names.remove(names.size() - 1);
            } else if (!List.of("", ".", "..").contains(name)) {
                names.add(name);
            }
        }
        return names;
    }

    static boolean isUrl(String path) {
        return URL_START.matcher(path).lookingAt();
    }

    /** The root of a path: a slash, a URL's scheme and authority, or nothing for a relative path. */
    static String root(String path) {
        if (path.startsWith("/")) {
            return "/";
        }
        Matcher url = URL_START.matcher(path);
        return url.lookingAt() ? url.group() : "";
    }
}
