package dev.tenon.cli;

import dev.tenon.session.SqlTools;

/** Loads the parser on another core while the database is opened, which takes about as long. */
final class ParserPreloader {
    private ParserPreloader() {}

    /**
     * It touches only the grammar and its keywords, which do not depend on what opens a database: two threads that initialize the same classes
     * in different orders could deadlock.
     */
    static void start() {
        Thread thread = new Thread(SqlTools::keywords, "tenon-preloader");
        thread.setDaemon(true);
        thread.start();
    }
}
