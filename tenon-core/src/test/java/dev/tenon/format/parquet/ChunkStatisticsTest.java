package dev.tenon.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;

class ChunkStatisticsTest {
    private static final ParquetColumn TEXT = new ParquetColumn(
            new Field("s", Type.VARCHAR),
            0,
            1,
            0,
            List.of(),
            PhysicalType.BYTE_ARRAY,
            0,
            ValueConverter.TEXT,
            null,
            null);

    @Test
    void longBoundsAreShortenedAndStillEncloseTheValues() {
        ValueRange ascii = rangeOf("m".repeat(10_000));
        assertThat(ascii.min()).isEqualTo("m".repeat(256));
        assertThat(ascii.max()).isEqualTo("m".repeat(255) + "n");

        assertThat(rangeOf("ab" + "é".repeat(10_000))).isEqualTo(new ValueRange("ab", "ac", true, true));
        assertThat(rangeOf("é".repeat(10_000))).isEqualTo(ValueRange.UNKNOWN);
    }

    private static ValueRange rangeOf(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return ChunkStatistics.range(TEXT, new Statistics().setMin_value(bytes).setMax_value(bytes), 1, true);
    }
}
