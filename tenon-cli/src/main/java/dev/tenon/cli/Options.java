package dev.tenon.cli;

import static java.util.Objects.requireNonNull;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags of the command, which picocli fills in. */
@Command(
        name = "tenon",
        sortOptions = false,
        customSynopsis = {
            "tenon [-c SQL | -f FILE]... [--db FOLDER] [--format FORMAT]",
            "             [--set NAME=VALUE]... [--cluster URL] [--report FILE]",
            "       tenon classpath [--spark]"
        },
        description = {
            "",
            "Runs SQL over Parquet files, CSV files and its own tables. Without -c or -f it reads SQL from stdin or, on a terminal, opens a shell.",
            ""
        },
        footer = {
            "",
            "Example:",
            "  tenon -c \"SELECT * FROM 'a.parquet' JOIN 'b.csv' USING (id)\" --format csv",
            "",
            "Exit status: 0, 1 for a failed statement, 2 for wrong usage.",
            "JAVA_OPTS reaches the JVM, as in JAVA_OPTS=-Xmx8g."
        })
final class Options {
    private static final String CLASS_PATH = "classpath";
    private static final String STANDARD_INPUT = "-";

    @ArgGroup(multiplicity = "0..*")
    List<Source> sources = new ArrayList<>();

    @Option(
            names = "--db",
            order = 3,
            paramLabel = "FOLDER",
            description = "Keep tables in this folder; without it, they live until exit.")
    @Nullable
    Path folder;

    @Option(
            names = "--format",
            order = 3,
            paramLabel = "FORMAT",
            description = "table (the default), csv, excel, json or markdown.")
    OutputFormat format = OutputFormat.TABLE;

    @Option(
            names = "--set",
            order = 4,
            paramLabel = "NAME=VALUE",
            description = "Change a setting; SHOW VARIABLES lists them.")
    Map<String, String> settings = new LinkedHashMap<>();

    /** spark-submit passes its {@code --master} in this property. */
    @Option(
            names = "--cluster",
            order = 4,
            paramLabel = "URL",
            defaultValue = "${sys:spark.master}",
            description = "Run on this Spark master, such as spark://host:7077 or local[2].")
    @Nullable
    String cluster;

    @Option(
            names = "--report",
            order = 4,
            paramLabel = "FILE",
            description = "Write the last query's plan, profile and advice as one HTML page.")
    @Nullable
    Path report;

    /** The launcher acts on it. */
    @Option(names = "--spark", order = 4, description = "Put Spark on the class path, for SET cluster.")
    boolean spark;

    @Option(
            names = {"-h", "--help"},
            order = 5,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            order = 6,
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Parameters(
            arity = "0..1",
            paramLabel = CLASS_PATH,
            hideParamSyntax = true,
            description = "Print the class path of the JDBC driver.")
    @Nullable
    String command;

    /** One {@code -c} or {@code -f}. They run in the order given. */
    static final class Source {
        @Option(
                names = {"-c", "--command"},
                order = 1,
                paramLabel = "SQL",
                description = "Run these statements.")
        @Nullable
        String sql;

        @Option(
                names = {"-f", "--file"},
                order = 2,
                paramLabel = "FILE",
                description = "Run the statements in a UTF-8 file; - is stdin.")
        @Nullable
        String file;

        Script read(InputStream in) {
            if (file == null) {
                return Script.typed(requireNonNull(sql));
            }
            return file.equals(STANDARD_INPUT) ? Script.read(in) : Script.read(file);
        }
    }

    boolean wantsClassPath() {
        if (command != null && !command.equals(CLASS_PATH)) {
            throw new UsageException("Unknown argument '" + command + "'; give SQL with -c, or a script with -f");
        }
        if (command != null && !sources.isEmpty()) {
            throw new UsageException(CLASS_PATH + " runs no SQL; leave out -c and -f");
        }
        return command != null;
    }

    /** Reads them all before any runs, so that a mistyped name changes nothing. */
    List<Script> readScripts(InputStream in) {
        return sources.isEmpty()
                ? List.of(Script.read(in))
                : sources.stream().map(source -> source.read(in)).toList();
    }

    Database openDatabase() {
        if (folder != null && folder.toString().isEmpty()) {
            throw new UsageException("--db needs the path of a folder");
        }
        return folder == null ? Database.open() : Database.open(folder);
    }

    void applySettings(Session session) {
        try {
            if (cluster != null) {
                session.set("cluster", cluster);
            }
            settings.forEach(session::set);
        } catch (DatabaseException wrong) {
            throw new UsageException(wrong.getMessage(), wrong);
        }
    }
}
