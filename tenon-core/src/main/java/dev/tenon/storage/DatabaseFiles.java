package dev.tenon.storage;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.LocalFileStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Prevents COPY from overwriting a database's files. Other files may be written beside them. */
public final class DatabaseFiles {
    /** The prefix of owner records, unfinished files and journals. */
    private static final String HIDDEN_PREFIX = ".tenon-";

    private DatabaseFiles() {}

    /**
     * Throws if the path, after following links, is the manifest, lock file or data folder of any database. A manifest is
     * refused even where none exists yet, since it could define views that escape confinement.
     *
     * @param database the real path of the open database, which must not be inside a partition folder that the COPY would
     *     replace
     */
    public static void refuseAsTarget(String path, Optional<String> database) {
        File target = canonical(path);
        if (target.getName().startsWith(HIDDEN_PREFIX)) {
            throw refusal(path, "\"" + target.getName() + "\" is a name of Tenon's own");
        }
        for (File part = target; part != null; part = part.getParentFile()) {
            String name = part.getName();
            if (name.equalsIgnoreCase(DatabaseFolder.MANIFEST)
                    || name.equalsIgnoreCase(DatabaseFolder.LOCK)
                    || (name.equalsIgnoreCase(DatabaseFolder.DATA)
                            && new File(part.getParentFile(), DatabaseFolder.LOCK).exists())) {
                throw refusal(path, "\"" + name + "\" is a name of Tenon's own");
            }
        }
        database.map(Path::of)
                .filter(folder -> folder.startsWith(target.getPath())
                        && target.toPath()
                                .relativize(folder)
                                .getName(0)
                                .toString()
                                .contains("="))
                .ifPresent(folder -> {
                    throw refusal(path, "the open database lies in one of its partitions");
                });
    }

    private static File canonical(String path) {
        String local = path.replaceFirst("^file:(//[^/]*)?", "");
        File file =
                local.startsWith("~/") ? new File(LocalFileStore.realPath("~"), local.substring(2)) : new File(local);
        try {
            return file.getCanonicalFile();
        } catch (IOException e) {
            throw new TenonException(ErrorCode.INPUT_OUTPUT, "Cannot write \"" + path + "\": " + e.getMessage(), e);
        }
    }

    private static TenonException refusal(String path, String reason) {
        return new TenonException(
                ErrorCode.INVALID_ARGUMENT, "Cannot write \"" + path + "\": " + reason + "; choose another path");
    }
}
