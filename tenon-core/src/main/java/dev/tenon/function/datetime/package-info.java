/** Calendars, time zones, date and interval arithmetic, and the parsing and formatting of dates and times. */
@NullMarked
package dev.tenon.function.datetime;

import org.jspecify.annotations.NullMarked;
