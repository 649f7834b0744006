package dev.tenon.cli;

import dev.tenon.session.SqlTools;

/** Loads the parser on another core while the database is opened, which takes about as long. */
final class Preloader {
    private Preloader() {}

    /**
     * It touches only the lexer, whose initializers use no other class of the engine: two threads that initialize the same classes
     * in different orders could deadlock.
     */
    static void start() {
        Thread thread = new Thread(SqlTools::keywords, "tenon-preloader");
        thread.setDaemon(true);
        thread.start();
    }
}
