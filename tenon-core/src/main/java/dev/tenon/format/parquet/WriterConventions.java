package dev.tenon.format.parquet;

import dev.tenon.type.Type;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of dates and timestamps where the Parquet schema leaves it open. It depends on the program that wrote the
 * file, which the footer identifies.
 *
 * @param int96 the type of INT96 columns
 * @param dates the calendar of dates, or null for the Gregorian; likewise the next two
 * @param instants of the INT64 timestamps that are adjusted to UTC
 */
record WriterConventions(
        Type int96,
        @Nullable JulianCalendar dates,
        @Nullable JulianCalendar instants,
        @Nullable JulianCalendar int96Instants) {
    private static final String SPARK = "org.apache.spark.";

    static WriterConventions of(FileMetaData metadata) {
        Map<String, String> keys = new HashMap<>();
        if (metadata.isSetKey_value_metadata()) {
            metadata.getKey_value_metadata()
                    .forEach(entry -> keys.put(entry.getKey(), Objects.toString(entry.getValue(), "")));
        }
        if (keys.keySet().stream().anyMatch(key -> key.startsWith(SPARK))) {
            return ofSpark(keys);
        }
        // Impala stores the wall clock, and all others the instant.
        boolean isImpala = Objects.toString(metadata.getCreated_by(), "").startsWith("impala");
        boolean isHive = !metadata.getSchema().isEmpty()
                && metadata.getSchema().get(0).getName().equals("hive_schema");
        boolean isJulian = !Boolean.parseBoolean(keys.getOrDefault("writer.date.proleptic", String.valueOf(!isHive)));
        JulianCalendar julian = new JulianCalendar(ZoneOffset.UTC);
        // Hive's mark is for dates alone: it always counts the days of an INT96 in the old calendar.
        return new WriterConventions(
                isImpala ? Type.TIMESTAMP_NS : Type.TIMESTAMP_NS_TZ,
                isJulian ? julian : null,
                null,
                isHive ? julian : null);
    }

    /**
     * Spark has microseconds. It changed its calendar in 3.0, and that of INT96 in 3.1, and has since marked the files that it
     * writes in the old one. The oldest files have its schema and no version.
     */
    private static WriterConventions ofSpark(Map<String, String> keys) {
        String version =
                keys.getOrDefault(SPARK + "version", keys.containsKey(SPARK + "sql.parquet.row.metadata") ? "2." : "");
        boolean isOld = version.startsWith("1.") || version.startsWith("2.");
        JulianCalendar julian = new JulianCalendar(TimeZone.getTimeZone(
                        keys.getOrDefault(SPARK + "timeZone", "UTC").replaceFirst("^[+-]", "GMT$0"))
                .toZoneId());
        JulianCalendar calendar = isOld || keys.containsKey(SPARK + "legacyDateTime") ? julian : null;
        boolean isInt96Julian = isOld || version.startsWith("3.0.") || keys.containsKey(SPARK + "legacyINT96");
        return new WriterConventions(Type.TIMESTAMP_TZ, calendar, calendar, isInt96Julian ? julian : null);
    }

    @Nullable
    JulianCalendar calendarOf(PhysicalType physical, Type type) {
        if (physical == PhysicalType.INT96) {
            return int96Instants;
        }
        if (type.equals(Type.TIMESTAMP_TZ)) {
            return instants;
        }
        return type.equals(Type.DATE) ? dates : null;
    }
}
