package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.List;

/**
 * The restrictions of a session that runs untrusted SQL. {@code folders} are real paths, and {@code platform} sees only the
 * files within them.
 */
record Confinement(List<String> folders, Platform platform) {
    /** The settings that it cannot change: they reach other files or machines, or affect all sessions. */
    private static final List<Setting<?>> FIXED =
            List.of(Setting.CLUSTER, Setting.TEMP_DIRECTORY, Setting.MEMORY_LIMIT);

    static void checkSet(String name) {
        if (FIXED.contains(Setting.named(name))) {
            throw refusal("Changing " + Setting.named(name).name());
        }
    }

    /** A hint may lower the memory limit, which it does for its own statement alone. */
    static void checkHinted(Settings sessionSettings, Settings hinted) {
        for (Setting<?> setting : FIXED) {
            boolean allowed = setting.equals(Setting.MEMORY_LIMIT)
                    ? hinted.get(Setting.MEMORY_LIMIT) <= sessionSettings.get(Setting.MEMORY_LIMIT)
                    : hinted.get(setting).equals(sessionSettings.get(setting));
            if (!allowed) {
                throw refusal("Changing " + setting.name());
            }
        }
    }

    static TenonException refusal(String what) {
        return new TenonException(ErrorCode.NOT_ALLOWED, what + " is not allowed on a connection with allowed_folders");
    }
}
