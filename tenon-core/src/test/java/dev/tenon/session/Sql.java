package dev.tenon.session;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs SQL in tests of stored databases. */
final class Sql {
    private Sql() {}

    /** The rows of the script's last statement. */
    static List<String> run(Session session, String script) {
        List<String> rows = List.of();
        for (SqlStatement statement : SqlStatement.script(script)) {
            rows = WatchedDatabase.rows(session.execute(statement, List.of(), new StatementControl()));
        }
        return rows;
    }

    /** Opens the database for the script alone. */
    static List<String> run(Path folder, String script) {
        try (Database database = Database.open(folder)) {
            return run(database.openSession(), script);
        }
    }

    /** The names in the database's data folder. */
    static List<String> files(Path folder) {
        return Stream.of(folder.resolve("tenon-data").toFile().list()).sorted().toList();
    }

    /** Another JVM on the same class path, which starts quickly. */
    static Process start(Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static PrintStream standardOutput() {
        return new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    }
}
