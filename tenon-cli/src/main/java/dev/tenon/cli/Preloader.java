package dev.tenon.cli;

import dev.tenon.session.SqlStatement;
import dev.tenon.session.SqlTools;

/** Initializes the engine's grammar and functions on another core while the arguments are parsed, which takes about as long. */
final class Preloader {
    private final Thread thread = new Thread(Preloader::load, "tenon-preloader");

    private Preloader() {}

    static Preloader start() {
        Preloader preloader = new Preloader();
        preloader.thread.setDaemon(true);
        preloader.thread.start();
        return preloader;
    }

    /** Call it before any use of the engine: two threads that initialize the same classes in different orders can deadlock. */
    void await() {
        try {
            thread.join();
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    private static void load() {
        SqlStatement.parse("SELECT 1");
        SqlTools.functionNames();
    }
}
