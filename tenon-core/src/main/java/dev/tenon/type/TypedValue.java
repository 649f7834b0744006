package dev.tenon.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A parameter whose type is given, and does not follow from the Java class of its value. */
public record TypedValue(Type type, @Nullable Object value) implements Serializable {}
