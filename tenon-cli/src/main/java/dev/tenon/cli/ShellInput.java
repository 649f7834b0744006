package dev.tenon.cli;

import java.util.Locale;

/**
 * Classifies a line typed at the prompt as SQL or a shell command. The spellings of other SQL shells are accepted too.
 */
enum ShellInput {
    SQL,
    HELP,
    EXIT;

    static ShellInput of(String input) {
        return switch (input.strip().toLowerCase(Locale.ROOT).replaceFirst("\\s?;$", "")) {
            case "help", ".help", "?", "\\?", "\\h" -> HELP;
            case "exit", "quit", ".exit", ".quit", "\\q" -> EXIT;
            default -> SQL;
        };
    }
}
