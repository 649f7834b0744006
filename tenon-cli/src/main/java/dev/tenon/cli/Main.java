package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import dev.tenon.session.SqlTools;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/** The {@code tenon} command. Results go to stdout in UTF-8, and all else to stderr. */
public final class Main {
    private static final int SUCCESS = 0;
    private static final int FAILED_STATEMENT = 1;
    private static final int WRONG_USAGE = 2;

    private final InputStream in;
    private final Writer out;
    private final PrintWriter err;
    private final Terminals terminals;

    Main(InputStream in, OutputStream out, OutputStream err, Terminals terminals) {
        this.in = in;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
        this.terminals = terminals;
    }

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler(Main::reportDeadThread);
        // Not System.out, which hides failures to write.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        System.exit(new Main(System.in, out, System.err, Terminals.SYSTEM).run(arguments));
    }

    /** A full heap also ends threads that were only waiting for work. The statement that filled it reports that. */
    private static void reportDeadThread(Thread thread, Throwable failure) {
        if (!(failure instanceof OutOfMemoryError)) {
            System.err.println("Error: Internal error, a fault in Tenon's thread " + thread.getName() + ": " + failure);
        }
    }

    /** Runs the command, and returns the exit status. */
    int run(String... arguments) {
        try {
            int status = dispatch(arguments);
            out.flush();
            return status;
        } catch (UsageException wrong) {
            err.println("Error: " + SqlTools.maskLogins(String.valueOf(wrong.getMessage())));
            err.println("See tenon --help");
            return WRONG_USAGE;
        } catch (DatabaseException failure) {
            err.println("Error: " + TerminalText.visibleLines(failure.getMessage()));
            return FAILED_STATEMENT;
        } catch (IOException failure) {
            return reportFailedOutput(failure);
        } catch (OutOfMemoryError exhausted) {
            err.println("Error: The Java heap is full; raise it with JAVA_OPTS=-Xmx...");
            return FAILED_STATEMENT;
        }
    }

    private int dispatch(String[] arguments) throws IOException {
        Options options = new Options(arguments);
        if (options.help) {
            out.write(Options.USAGE);
        } else if (options.version) {
            out.write("Tenon " + Database.version() + "\n");
        } else if (options.wantsClassPath()) {
            out.write(DriverClassPath.of(System.getProperty("java.class.path")) + "\n");
        } else {
            return runSql(options);
        }
        return SUCCESS;
    }

    private int runSql(Options options) throws IOException {
        ParserPreloader.start();
        boolean interactive = !options.hasScripts() && terminals.hasInput();
        List<Script> scripts = interactive ? List.of() : options.readScripts(in);
        ReportWriter report = options.report == null ? null : new ReportWriter(options.report, scripts);
        Database database = options.openDatabase();
        // A signal must not leave half of a COPY's file behind.
        Thread cleanUp = new Thread(database::close);
        Runtime.getRuntime().addShutdownHook(cleanUp);
        try (database) {
            Session session = database.openSession();
            options.applySettings(session);
            ScriptRunner runner = new ScriptRunner(session, options.format, out, err, terminals, interactive);
            if (report != null) {
                runner.reportTo(report);
            }
            if (interactive) {
                new Shell(session, runner, err).run();
            }
            for (Script script : scripts) {
                if (!runner.run(script)) {
                    return FAILED_STATEMENT;
                }
            }
            if (session.inTransaction()) {
                err.println("Warning: The open transaction had no COMMIT, and is rolled back");
            }
            return SUCCESS;
        }
    }

    /** A reader that has seen enough, such as {@code head}, is no failure. Java tells it from others only by the text. */
    private int reportFailedOutput(IOException failure) {
        if (String.valueOf(failure.getMessage()).contains("pipe")) {
            return SUCCESS;
        }
        err.println("Error: Cannot write the results: " + failure.getMessage());
        return FAILED_STATEMENT;
    }
}
