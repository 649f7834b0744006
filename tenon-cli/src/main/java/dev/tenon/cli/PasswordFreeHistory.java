package dev.tenon.cli;

import dev.tenon.session.SqlTools;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history. It is saved to a file, so it omits statements that may hold a password. */
final class PasswordFreeHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
        if (!SqlTools.mayHoldPassword(line)) {
            super.add(time, line);
        }
    }
}
