package dev.tenon.function.datetime;

import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Interval;
import dev.tenon.type.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The integer calendar against java.time, and dates to text and back. */
class CalendarTest {
    @Property(tries = 3000, seed = "1")
    void agreesWithJavaTime(@ForAll int anyDay, @ForAll @IntRange(min = -100, max = 100) int months) {
        long day = anyDay % Calendar.MAX_DAY;
        LocalDate date = LocalDate.ofEpochDay(day);
        long civil = Calendar.civil(day);
        assertThat(LocalDate.of((int) Calendar.year(civil), Calendar.month(civil), Calendar.dayOfMonth(civil)))
                .isEqualTo(date);
        assertThat(Calendar.addMonths(day, months))
                .isEqualTo(date.plusMonths(months).toEpochDay());
        assertThat(Calendar.isoWeek(day)).isEqualTo(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        assertThat(Casts.tryValue(ValueText.format(DATE, date, ZoneOffset.UTC), VARCHAR, DATE))
                .isEqualTo(date);
    }

    @Property(tries = 500, seed = "1")
    void zonesAgreeWithJavaTime(@ForAll long seed) {
        Random random = new Random(seed);
        ZoneId id = ZoneId.of(List.of("Europe/London", "Australia/Lord_Howe", "Pacific/Apia", "America/Sao_Paulo")
                .get(random.nextInt(4)));
        ZoneConverter zone = new ZoneConverter(id);
        ZoneOffsetTransition change =
                id.getRules().nextTransition(Instant.ofEpochSecond(random.nextInt(1_400_000_000)));
        for (int minutes = -150; minutes <= 150; minutes += 15) {
            LocalDateTime wallClock = change.getDateTimeBefore().plusMinutes(minutes);
            Instant instant = wallClock.atZone(id).withLaterOffsetAtOverlap().toInstant();
            assertThat(zone.toInstant(Values.toLong(TIMESTAMP, wallClock)))
                    .isEqualTo(Values.toLong(TIMESTAMP_TZ, instant));
            assertThat(Casts.tryValue(ValueText.format(TIMESTAMP_TZ, instant, id), VARCHAR, TIMESTAMP_TZ))
                    .isEqualTo(instant);
        }
    }

    @Property(seed = "1")
    void intervalTextReadsBack(@ForAll int months, @ForAll int days, @ForAll long micros) {
        Interval interval = new Interval(months, days, micros);
        assertThat(IntervalText.parse(ValueText.format(INTERVAL, interval, ZoneOffset.UTC)))
                .isEqualTo(interval);
    }
}
