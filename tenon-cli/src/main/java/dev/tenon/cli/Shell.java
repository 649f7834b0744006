package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * The interactive shell: reads statements from a terminal until Ctrl-D. An error or Ctrl-C ends the statement, never
 * the shell.
 */
final class Shell {
    private static final String HISTORY_FILE = ".tenon_history";
    private static final String HELP = """
            End a statement with a semicolon; it may take several lines.

              SELECT * FROM 'orders.csv' LIMIT 5;     files are tables: CSV, JSON, Parquet, globs, folders
              DESCRIBE SELECT * FROM 'orders.csv';    columns and their types
              CREATE TABLE t AS SELECT ...;           keep rows in memory until you leave
              COPY (SELECT ...) TO 'out.parquet';     write a file
              EXPLAIN ANALYZE SELECT ...;             the plan, with what each step did
              ATTACH 'jdbc:postgresql://...' AS shop; join a live database's tables
              SHOW TABLES;  SHOW VARIABLES;  SET threads = 4;

              Tab       complete a keyword, function, table or column
              Up        earlier statements; Ctrl-R searches them
              Ctrl-C    cancel the running statement, or drop what is typed
              Ctrl-D    leave, as exit and quit do""";

    private final Session session;
    private final ScriptRunner runner;
    private final PrintWriter err;

    Shell(Session session, ScriptRunner runner, PrintWriter err) {
        this.session = session;
        this.runner = runner;
        this.err = err;
    }

    void run() throws IOException {
        // Prompts go to stderr, so that redirected output holds only results.
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .encoding(UTF_8)
                .dumb(true)
                .build()) {
            terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
            LineReader reader = lineReader(terminal);
            err.println("Tenon " + Database.version() + ". Type help for help, or exit to leave.");
            while (true) {
                String input = read(reader);
                switch (ShellInput.of(input)) {
                    case EXIT -> {
                        return;
                    }
                    case HELP -> err.println(HELP);
                    case SQL -> runner.run(Script.typed(input));
                }
            }
        }
    }

    private String read(LineReader reader) {
        String schema = session.schema();
        try {
            return reader.readLine(
                    schema.equals("main")
                            ? "tenon> "
                            : "tenon:" + TerminalText.visible(schema).replace("%", "%%") + "> ");
        } catch (UserInterruptException dropped) {
            return "";
        } catch (EndOfFileException end) {
            return "exit";
        }
    }

    private LineReader lineReader(Terminal terminal) {
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new ShellParser())
                .completer(new SqlCompleter(session))
                .history(new PasswordFreeHistory())
                .variable(LineReader.HISTORY_FILE, Path.of(home, HISTORY_FILE))
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.INSERT_TAB, true)
                // Otherwise != and backslashes would be taken as references to history.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .build();
    }
}
