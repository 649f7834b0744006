package dev.tenon.session;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;

/** Assigns a setting from a user's text. Every way to set one goes through here. */
final class SettingValues {
    private SettingValues() {}

    /** Also checks and normalizes the names in {@code disabled_rules}, which the setting layer cannot see. */
    static Settings assign(Settings settings, String name, String text) {
        boolean namesRules = Setting.DISABLED_RULES.name().equalsIgnoreCase(name);
        return settings.with(name, namesRules ? Rule.format(Rule.parseDisabled(text)) : text);
    }
}
