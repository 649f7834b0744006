package dev.tenon.setting;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** The value of every setting. Immutable, so a running statement keeps those it started with. */
public record Settings(Map<String, Serializable> changed) implements Serializable {
    public static final Settings DEFAULTS = new Settings(Map.of());

    public <T extends Serializable> T get(Setting<T> setting) {
        return setting.valueOrDefault(changed.get(setting.name()));
    }

    /** The value as text that {@code SET} accepts. */
    public <T extends Serializable> String show(Setting<T> setting) {
        return setting.show(get(setting));
    }

    public Settings with(String name, String text) {
        Setting<?> setting = Setting.named(name);
        Map<String, Serializable> values = new HashMap<>(changed);
        values.put(setting.name(), setting.read(text));
        return new Settings(Map.copyOf(values));
    }

    /** These settings with one back at its default. */
    public Settings without(String name) {
        Map<String, Serializable> values = new HashMap<>(changed);
        values.remove(Setting.named(name).name());
        return new Settings(Map.copyOf(values));
    }

    public boolean isChanged(Setting<?> setting) {
        return changed.containsKey(setting.name());
    }

    public boolean runsOnCluster() {
        return !get(Setting.CLUSTER).isEmpty();
    }

    /** Whether plans are made for a cluster, either to run there or for {@code explain_nodes}. */
    public boolean plansForCluster() {
        return runsOnCluster() || get(Setting.EXPLAIN_NODES) > 0;
    }
}
