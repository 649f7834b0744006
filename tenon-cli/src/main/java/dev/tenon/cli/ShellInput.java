package dev.tenon.cli;

import java.util.Locale;

/** What was typed at the prompt. The shell's own words are also known as other shells spell them. */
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
