package dev.tenon.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.format.common.ByteSink;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.Sql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same bytes mean other times, by what the footer says of their writer. Each file is Tenon's with its footer changed. */
class WriterConventionsTest {
    /** An interval has the twelve bytes of an INT96: here 123 nanoseconds of the day, and the Julian day of 2024-03-05. */
    private static final String INT96 = "to_months(123) + to_milliseconds(2460375)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "parquet-mr version 1.10.0, 2024-03-05 08:00:00.000000123+08",
        "impala version 3.4.0, 2024-03-05 00:00:00.000000123"
    })
    void int96KeepsItsNanosecondsAndIsAnInstantUnlessImpalaWroteIt(String writer, String expected) throws IOException {
        assertThat(read(INT96, "", footer -> {
                    footer.setCreated_by(writer);
                    makeInt96(footer);
                }))
                .containsExactly(expected);
    }

    /** The Julian day 2086308 is the Julian 1 January 1000. */
    @ParameterizedTest
    @CsvSource({"schema, 1000-01-06", "hive_schema, 1000-01-01"})
    void anOldInt96IsInItsWritersCalendar(String root, String day) throws IOException {
        String filter = " WHERE v = '" + day + " 00:00:00.000000123Z'";
        assertThat(read("to_months(123) + to_milliseconds(2086308)", filter, footer -> {
                    footer.getSchema().get(0).setName(root);
                    makeInt96(footer);
                }))
                .hasSize(1);
    }

    private static void makeInt96(FileMetaData footer) {
        footer.getSchema().get(1).setType(PhysicalType.INT96.toThrift()).unsetConverted_type();
        footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().setType(PhysicalType.INT96.toThrift());
    }

    /** The Julian 1 January 1000 is the Gregorian 6 January. The filter shows that the bounds skip no row. */
    @ParameterizedTest
    @CsvSource({
        "schema, other, other, 1000-01-06",
        "schema, org.apache.spark.version, 2.4.8, 1000-01-01",
        "schema, org.apache.spark.version, 3.5.1, 1000-01-06",
        "schema, org.apache.spark.sql.parquet.row.metadata, {}, 1000-01-01",
        "hive_schema, other, other, 1000-01-01",
        "hive_schema, writer.date.proleptic, true, 1000-01-06"
    })
    void anOldDateIsInItsWritersCalendar(String root, String key, String value, String expected) throws IOException {
        assertThat(read("DATE '1000-01-06'", " WHERE v = '" + expected + "'", footer -> {
                    footer.getSchema().get(0).setName(root);
                    footer.addToKey_value_metadata(new KeyValue(key).setValue(value));
                }))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "DuckDB, 7, true",
        "DuckDB version v1.4.1 (build b390a7c376), x, true",
        "DuckDB version v1.10.0 (build 0), x, false",
        "parquet-mr version 1.13.1, x, false"
    })
    void theFolderNullIsWhatItsWriterMeant(String writer, String other, boolean isNull) throws IOException {
        Path file = Files.createDirectory(folder.resolve("k=NULL")).resolve("data_0.parquet");
        String copy = "COPY (SELECT %d AS n, %s::VARCHAR AS k) TO '" + folder + "' (FORMAT parquet, PARTITION_BY k)";
        String nulls = "SELECT n FROM '" + folder + "' WHERE k IS NULL";
        try (Database database = Database.open()) {
            Session session = database.openSession();
            Sql.run(session, copy.formatted(1, "'" + other + "'") + "; COPY (SELECT 2 AS n) TO '" + file + "'");
            changeFooter(file, footer -> footer.setCreated_by(writer));
            assertThat(Sql.run(session, nulls)).isEqualTo(isNull ? List.of("2") : List.of());
            Sql.run(session, copy.formatted(3, "NULL"));
            assertThat(Sql.run(session, nulls)).containsExactly("3");
            assertThat(Files.exists(file)).isEqualTo(!isNull);
        }
    }

    private List<String> read(String value, String filter, Consumer<FileMetaData> change) throws IOException {
        Path file = folder.resolve("v.parquet");
        try (Database database = Database.open()) {
            Session session = database.openSession();
            Sql.run(session, "SET time_zone = 'Asia/Shanghai'; COPY (SELECT " + value + " AS v) TO '" + file + "'");
            changeFooter(file, change);
            return Sql.run(session, "FROM '" + file + "'" + filter);
        }
    }

    private static void changeFooter(Path file, Consumer<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - Footer.TAIL_BYTES);
        int start = bytes.length - Footer.TAIL_BYTES - length;
        FileMetaData footer =
                Thrift.read(new FileMetaData(), new ByteArrayInputStream(bytes, start, length), length, "the footer");
        change.accept(footer);
        ByteSink changed = new ByteSink();
        changed.write(bytes, 0, start);
        Thrift.write(footer, changed);
        changed.writeLittleEndian(changed.size() - start, Integer.BYTES);
        changed.write(bytes, bytes.length - Footer.MAGIC.length(), Footer.MAGIC.length());
        Files.write(file, Arrays.copyOf(changed.array(), changed.size()));
    }
}
