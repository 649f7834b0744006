package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How {@code ./tenon} makes and chooses its cache of classes. Scripts stand in for the JDKs, and print the cache that they get. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
    private static final String JAVA = """
            #!/usr/bin/env bash
            home=${0%/bin/java}
            case $* in
              -XshowSettings*) echo "    java.home = $home" >&2 ;;
              *-XX:AOTCacheOutput* | *-Xshare:dump*)
                [[ $home == *25 || $* == *-Xshare:dump* ]] || exit 1
                [[ $LC_ALL == C.UTF-8 && -z $JAVA_TOOL_OPTIONS$JDK_JAVA_OPTIONS$_JAVA_OPTIONS ]] || exit 1
                touch classes.aot classes.jsa ;;
              *rehearsal.sql)
                touch items.parquet
                trap 'exit 130' INT
                [[ -z $SIGNAL ]] || kill "-$SIGNAL" 0 ;;
              *"$(basename "$home")"-bin-java.aot*) echo aot ;;
              *"$(basename "$home")"-bin-java.jsa*) echo jsa ;;
              *.aot* | *.jsa*) echo foreign ;;
              *) echo none ;;
            esac
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void layOutABuiltCheckout() throws IOException {
        write("check out/tenon", Files.readString(Path.of("../tenon")));
        write("check out/config/jvm.sh", Files.readString(Path.of("../config/jvm.sh")));
        for (String file : List.of("tenon-cli.jar", "lib/tenon-core.jar", "built")) {
            write("check out/tenon-cli/target/" + file, "");
        }
        for (String jdk : List.of("jdk17", "jdk25")) {
            write(jdk + "/bin/java", JAVA);
            write(jdk + "/lib/modules", jdk);
        }
        write("shims/java", "#!/bin/sh\nexec \"%s/$JDK/bin/java\" \"$@\"\n".formatted(folder));
        Files.createDirectory(folder.resolve("work"));
    }

    @Test
    void eachJdkBehindAVersionManagerHasItsOwnCache() throws IOException, InterruptedException {
        assertThat(List.of(run("JDK=jdk25"), run("JDK=jdk17"), run("JDK=jdk25")))
                .containsExactly("aot", "jsa", "aot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void theUsersFlagsTurnTheCacheOffAndDoNotReachTheRehearsal(String variable)
            throws IOException, InterruptedException {
        assertThat(run("JDK=jdk25", variable + "=-javaagent:monitor.jar")).isEqualTo("aot");
        assertThat(run("JDK=jdk25", variable + "=-Xshare:off")).isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "KILL"})
    void aSignalInTheRehearsalEndsTheCommandAndLeavesNothing(String signal) throws IOException, InterruptedException {
        assertThat(run("JDK=jdk17", "SIGNAL=" + signal)).isEmpty();
        assertThat(run("JDK=jdk17")).isEqualTo("jsa");
        assertThat(folder.resolve("check out/tenon-cli/target/cache")).isDirectoryNotContaining(Files::isDirectory);
    }

    @Test
    void theRehearsalNeverWritesIntoTheCurrentFolder() throws IOException, InterruptedException {
        write("shims/mktemp", "#!/bin/sh\nexit 1\n");
        assertThat(run("JDK=jdk17")).isEqualTo("none");
        assertThat(folder.resolve("work")).isEmptyDirectory();
    }

    /** The launcher gets a process group of its own, as from a terminal, so a signal to that group ends nothing else. */
    private String run(String... variables) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("setsid", "--wait", "env", "-i", "--default-signal=INT"));
        command.add("PATH=" + folder.resolve("shims") + ":" + System.getenv("PATH"));
        command.addAll(List.of(variables));
        command.addAll(List.of("bash", "../check out/tenon"));
        Process process = new ProcessBuilder(command)
                .directory(folder.resolve("work").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return printed.strip();
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }
}
