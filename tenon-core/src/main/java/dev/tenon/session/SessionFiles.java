package dev.tenon.session;

import dev.tenon.bind.context.FileAccess;
import dev.tenon.format.FileTables;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that a statement may read: those of its platform or, if {@code allowed} is given, the local ones within those real
 * paths.
 */
record SessionFiles(Execution execution, @Nullable List<String> allowed) implements FileAccess {
    @Override
    public FileTables get() {
        return (allowed == null ? execution.platform() : execution.engine().confinedTo(allowed))
                .files()
                .reservingFrom(execution.memory().budget(), execution.pipes());
    }

    @Override
    public FileAccess within(List<String> folders) {
        return new SessionFiles(execution, allowed == null ? folders : intersection(allowed, folders));
    }

    private static List<String> intersection(List<String> some, List<String> others) {
        return some.stream()
                .flatMap(one -> others.stream()
                        .filter(other -> contains(one, other) || contains(other, one))
                        .map(other -> contains(one, other) ? other : one))
                .distinct()
                .toList();
    }

    private static boolean contains(String outer, String inner) {
        return Path.of(inner).startsWith(outer);
    }
}
