package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** What one run of the command left behind. */
record Outcome(int status, String out, String err) {
    static Outcome of(String... arguments) {
        return withInput("", arguments);
    }

    static Outcome withInput(String input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = new Main(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, Terminals.NONE).run(arguments);
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8).replace(System.lineSeparator(), "\n"));
    }

    static Outcome printing(String out) {
        return new Outcome(0, out, "");
    }
}
