package dev.tenon.cli;

import java.io.File;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Implements {@code tenon classpath}: selects the JDBC driver and its dependencies from the command's class path. */
final class DriverClassPath {
    /** The command's logging is switched off by slf4j-nop, which must not silence a user's program. */
    private static final Pattern COMMAND_ONLY = Pattern.compile("(tenon-cli|commons-cli|jline|slf4j-nop).*");

    private DriverClassPath() {}

    static String of(String classPath) {
        return Pattern.compile(File.pathSeparator, Pattern.LITERAL)
                .splitAsStream(classPath)
                .map(File::new)
                .filter(entry -> !COMMAND_ONLY.matcher(entry.getName()).matches())
                .map(File::getAbsolutePath)
                .sorted()
                .collect(Collectors.joining(File.pathSeparator));
    }
}
