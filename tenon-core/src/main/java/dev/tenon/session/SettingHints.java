package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.plan.HintLog;
import dev.tenon.setting.Settings;
import dev.tenon.sql.tree.Hint;
import java.util.List;

/** Applies {@code SET_VAR} hints. Each holds for the whole statement, wherever in it the hint is written. */
final class SettingHints {
    private SettingHints() {}

    /** Also records every hint in the log as unused, so that hints which no later stage consumes are reported too. */
    static Settings apply(List<Hint> hints, Settings settings, HintLog log) {
        Settings result = settings;
        for (Hint hint : hints) {
            log.unused(hint, "a hint must directly follow SELECT");
            if (hint.name().equals("SET_VAR")) {
                try {
                    result = assign(hint.items(), result);
                    log.used(hint);
                } catch (TenonException invalid) {
                    log.notUnderstood(hint, invalid.getMessage());
                }
            }
        }
        return result;
    }

    private static Settings assign(List<Hint.Item> items, Settings settings) {
        Settings result = settings;
        int next = 0;
        do {
            String name = word(items, next++);
            if (!word(items, next++).equals("=")) {
                throw malformed();
            }
            result = SettingValues.assign(result, name, word(items, next++));
        } while (next < items.size());
        return result;
    }

    private static String word(List<Hint.Item> items, int index) {
        String word = index < items.size() ? items.get(index).word() : null;
        if (word == null) {
            throw malformed();
        }
        return word;
    }

    private static TenonException malformed() {
        return new TenonException(ErrorCode.SYNTAX, "it takes name = value");
    }
}
