package dev.tenon.cli;

import dev.tenon.session.StatementControl;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The progress bar of a long statement. It takes one line of the terminal, which it clears on close. */
final class ProgressBar implements AutoCloseable {
    /** A shorter statement gets no bar, which could not be read in time. */
    private static final long DELAY_MILLIS = 1500;

    private static final long REDRAW_MILLIS = 200;
    private static final int WIDTH = 30;
    private static final String WIPE_LINE = "\r\u001b[K";

    private final StatementControl control;
    private final PrintWriter err;
    private final Terminals terminals;
    private final long startNanos = System.nanoTime();
    private final Future<?> redrawing;
    private boolean drawn;
    private boolean closed;

    ProgressBar(StatementControl control, PrintWriter err, Terminals terminals, ScheduledExecutorService timer) {
        this.control = control;
        this.err = err;
        this.terminals = terminals;
        this.redrawing = timer.scheduleWithFixedDelay(this::draw, DELAY_MILLIS, REDRAW_MILLIS, TimeUnit.MILLISECONDS);
    }

    static String line(double progress, Duration elapsed) {
        int filled = (int) (progress * WIDTH);
        return String.format(
                Locale.ROOT,
                "%3d%% %s%s %d s",
                (int) (progress * 100),
                "█".repeat(filled),
                "░".repeat(WIDTH - filled),
                elapsed.toSeconds());
    }

    /** Clears the bar, and stops drawing it. */
    synchronized void hide() {
        redrawing.cancel(false);
        closed = true;
        if (drawn) {
            err.append(WIPE_LINE).flush();
            drawn = false;
        }
    }

    @Override
    public void close() {
        hide();
    }

    private synchronized void draw() {
        if (!closed && (drawn || terminals.hasErrors())) {
            err.append(WIPE_LINE + line(control.progress(), Duration.ofNanos(System.nanoTime() - startNanos)))
                    .flush();
            drawn = true;
        }
    }
}
