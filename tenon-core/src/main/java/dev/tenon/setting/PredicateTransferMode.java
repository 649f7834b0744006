package dev.tenon.setting;

/** The values of {@code predicate_transfer}. */
public enum PredicateTransferMode {
    AUTO,
    ALWAYS,
    OFF
}
