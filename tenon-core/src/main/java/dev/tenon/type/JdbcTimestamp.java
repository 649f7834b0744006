package dev.tenon.type;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;

/**
 * The two readings of a {@code java.sql.Timestamp} parameter. JDBC uses that class for timestamps both with and without
 * a time zone, so the type that the parameter is compared with or assigned to decides which reading applies.
 *
 * @param wallClock the local date and time of the instant, in the zone of the caller's calendar or else of the JVM
 */
public record JdbcTimestamp(LocalDateTime wallClock, Instant instant) implements Serializable {}
