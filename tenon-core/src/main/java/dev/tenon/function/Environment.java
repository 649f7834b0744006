package dev.tenon.function;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;

/** What a statement's expressions know of the world. It is fixed when the statement starts. */
public record Environment(ZoneId timeZone, Instant now) implements Serializable {}
