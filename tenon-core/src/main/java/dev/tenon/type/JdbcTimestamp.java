package dev.tenon.type;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;

/**
 * What a {@code java.sql.Timestamp} stands for. JDBC has that one class for timestamps with and without a time zone, so which of
 * the two is meant depends on the type that it meets.
 *
 * @param wallClock as the calendar that came with it shows the instant, or else that of the JVM
 */
public record JdbcTimestamp(LocalDateTime wallClock, Instant instant) implements Serializable {}
