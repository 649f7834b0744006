package dev.tenon.setting;

/** The values of {@code runtime_filter_mode}. */
public enum RuntimeFilterMode {
    GLOBAL,
    OFF
}
