package dev.tenon.cli;

import dev.tenon.sql.Secrets;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history, which is saved, and so takes no statement that may hold a password. */
final class DiscreetHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
        if (Secrets.hidden(line).equals(line)) {
            super.add(time, line);
        }
    }
}
