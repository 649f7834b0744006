package dev.tenon.cli;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The arguments of the command. Commons CLI splits them, as it uses no reflection, which would delay every start. */
final class Options {
    static final String USAGE = """
            Usage: tenon [-c SQL | -f FILE]... [--db FOLDER] [--format FORMAT]
                         [--set NAME=VALUE]... [--cluster URL] [--report FILE]
                   tenon classpath [--spark]

            Runs SQL over Parquet files, CSV files and its own tables. Without -c or -f it
            reads SQL from stdin or, on a terminal, opens a shell.

                  classpath          Print the class path of the JDBC driver.
              -c, --command=SQL      Run these statements.
              -f, --file=FILE        Run the statements in a UTF-8 file; - is stdin.
                  --db=FOLDER        Keep tables in this folder; without it, they live
                                       until exit.
                  --format=FORMAT    table (the default), csv, excel, json or markdown.
                  --set=NAME=VALUE   Change a setting; SHOW VARIABLES lists them.
                  --cluster=URL      Run on this Spark master, such as spark://host:7077 or
                                       local[2].
                  --report=FILE      Write the last query's plan, profile and advice as one
                                       HTML page.
                  --spark            Put Spark on the class path, for SET cluster.
              -h, --help             Show this help.
              -V, --version          Show the version.

            Example:
              tenon -c "SELECT * FROM 'a.parquet' JOIN 'b.csv' USING (id)" --format csv

            Exit status: 0, 1 for a failed statement, 2 for wrong usage.
            JAVA_OPTS reaches the JVM, as in JAVA_OPTS=-Xmx8g.
            """;

    private static final String CLASS_PATH = "classpath";
    private static final String STANDARD_INPUT = "-";

    final boolean help;
    final boolean version;
    final OutputFormat format;
    final @Nullable Path report;

    /** One for each {@code -c} or {@code -f}, in the order given. Each is given stdin. */
    private final List<Function<InputStream, Script>> scripts = new ArrayList<>();

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final @Nullable Path folder;
    private final List<String> words;

    Options(String[] arguments) {
        CommandLine given = split(arguments);
        help = given.hasOption("help");
        version = given.hasOption("version");
        format = formatNamed(single(given, "format"));
        report = path(given, "report");
        folder = path(given, "db");
        words = given.getArgList();
        // spark-submit passes its --master in this property.
        String cluster = given.hasOption("cluster") ? single(given, "cluster") : System.getProperty("spark.master");
        if (cluster != null) {
            settings.put("cluster", cluster);
        }
        for (Option option : given.getOptions()) {
            String value = option.getValue("");
            switch (option.getLongOpt()) {
                case "command" -> scripts.add(in -> Script.typed(value));
                case "file" -> scripts.add(in -> value.equals(STANDARD_INPUT) ? Script.read(in) : Script.read(value));
                case "set" -> addSetting(value);
                default -> {}
            }
        }
    }

    boolean hasScripts() {
        return !scripts.isEmpty();
    }

    boolean wantsClassPath() {
        for (int word = 0; word < words.size(); word++) {
            if (word > 0 || !words.get(word).equals(CLASS_PATH)) {
                throw new UsageException(
                        "Unknown argument '" + words.get(word) + "'; give SQL with -c, or a script with -f");
            }
        }
        if (!words.isEmpty() && hasScripts()) {
            throw new UsageException(CLASS_PATH + " runs no SQL; leave out -c and -f");
        }
        return !words.isEmpty();
    }

    /** Reads them all before any runs, so that a mistyped name changes nothing. */
    List<Script> readScripts(InputStream in) {
        return hasScripts() ? scripts.stream().map(script -> script.apply(in)).toList() : List.of(Script.read(in));
    }

    Database openDatabase() {
        if (folder != null && folder.toString().isEmpty()) {
            throw new UsageException("--db needs the path of a folder");
        }
        return folder == null ? Database.open() : Database.open(folder);
    }

    void applySettings(Session session) {
        try {
            settings.forEach(session::set);
        } catch (DatabaseException wrong) {
            throw new UsageException(wrong.getMessage(), wrong);
        }
    }

    /** An option's description here is the name of its value. The launcher acts on {@code --spark}. */
    private static CommandLine split(String[] arguments) {
        org.apache.commons.cli.Options known = new org.apache.commons.cli.Options()
                .addOption("c", "command", true, "SQL")
                .addOption("f", "file", true, "FILE")
                .addOption(null, "db", true, "FOLDER")
                .addOption(null, "format", true, "FORMAT")
                .addOption(null, "set", true, "NAME=VALUE")
                .addOption(null, "cluster", true, "URL")
                .addOption(null, "report", true, "FILE")
                .addOption(null, "spark", false, "")
                .addOption("h", "help", false, "")
                .addOption("V", "version", false, "");
        try {
            return DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(
                            known,
                            Arrays.stream(arguments).map(Options::spelledOut).toArray(String[]::new));
        } catch (MissingArgumentException missing) {
            Option option = missing.getOption();
            throw new UsageException("--" + option.getLongOpt() + " needs its " + option.getDescription(), missing);
        } catch (ParseException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()), wrong);
        }
    }

    /** Commons CLI would take all before the equals sign in {@code -cSELECT 1=1} for the name of an option. */
    private static String spelledOut(String argument) {
        boolean hasValue = argument.length() > 2 && argument.charAt(2) != '=';
        if (hasValue && argument.startsWith("-c")) {
            return "--command=" + argument.substring(2);
        }
        return hasValue && argument.startsWith("-f") ? "--file=" + argument.substring(2) : argument;
    }

    private static @Nullable String single(CommandLine given, String name) {
        if (given.getOptionCount(name) > 1) {
            throw new UsageException("--" + name + " may be given only once");
        }
        return given.getOptionValue(name);
    }

    private static @Nullable Path path(CommandLine given, String name) {
        String text = single(given, name);
        try {
            return text == null ? null : Path.of(text);
        } catch (InvalidPathException wrong) {
            throw new UsageException("--" + name + " needs a path: " + wrong.getMessage(), wrong);
        }
    }

    private static OutputFormat formatNamed(@Nullable String name) {
        try {
            return name == null ? OutputFormat.TABLE : OutputFormat.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            throw new UsageException(
                    "--format is one of " + Arrays.toString(OutputFormat.values()) + ", not '" + name + "'", unknown);
        }
    }

    private void addSetting(String assignment) {
        String[] parts = assignment.split("=", 2);
        if (parts.length < 2) {
            throw new UsageException("--set takes NAME=VALUE, not '" + assignment + "'");
        }
        settings.put(parts[0], parts[1]);
    }
}
