package dev.tenon.testing;

import dev.tenon.session.Database;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs SQL through the Java API. */
public final class Sql {
    private Sql() {}

    /** The rows of the script's last statement. */
    public static List<String> run(Session session, String script) {
        List<String> rows = List.of();
        for (SqlStatement statement : SqlStatement.script(script)) {
            rows = rows(session.execute(statement, List.of(), new StatementControl()));
        }
        return rows;
    }

    /** Opens the database for the script alone. */
    public static List<String> run(Path folder, String script) {
        try (Database database = Database.open(folder)) {
            return run(database.openSession(), script);
        }
    }

    /** The names in the database's data folder. */
    public static List<String> files(Path folder) {
        return Stream.of(folder.resolve("tenon-data").toFile().list()).sorted().toList();
    }

    /** Another JVM on the same class path, which starts quickly. */
    public static Process start(Class<?> main, String... arguments) throws IOException {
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

    public static PrintStream standardOutput() {
        return new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    }

    public static List<String> rows(Result result) {
        List<String> rows = new ArrayList<>();
        try (result) {
            while (result.next()) {
                rows.add(IntStream.range(0, result.columns().size())
                        .mapToObj(result::getString)
                        .collect(Collectors.joining(" | ")));
            }
        }
        return rows;
    }
}
