package dev.tenon.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that Spark SQL writes mean the same to Tenon, and the other way round. It is here because this module has Spark SQL. */
@Tag("cluster")
class SparkFilesTest {
    private static final String ZONE = "Asia/Shanghai";
    private static final String MOMENTS = """
            SELECT CAST(text AS DATE) AS day, CAST(text AS TIMESTAMP) AS moment, text
            FROM VALUES ('0001-01-01 00:00:00'), ('1000-01-01 12:00:00'), ('1582-10-04 23:59:59.999999'), ('1582-10-15 00:00:00'),
                ('1899-12-31 23:59:59'), ('2024-03-05 12:00:00'), ('9999-12-31 00:00:00') v (text)""";
    private static final List<String> CITIES =
            List.of("New York", "München", "a/b=c", "100%", "%41", "a+b", "x:y#z?", "東京");

    /** NULLs and empties at every level. A line is a row as both engines print it, if Spark keeps its NULL fields. */
    private static final List<String> NESTED_ROWS = Stream.of(
                    """
                    {'id':1,'l':[1,null,3],'ll':[[1,2],[],null,[null]],'s':{'a':1,'t':{'b':['x',null,'é']}},\
                    'ls':[{'a':1,'b':'x'},null,{'a':null,'b':null}],'one':[{'a':1},{'a':null},null],\
                    'm':{'k':[1,null],'l':[],'n':null},'ms':{'7':{'day':'2024-03-05','price':-1.25},'8':null}}""",
                    "{'id':2,'l':[],'ll':[],'s':{'a':null,'t':{'b':[]}},'ls':[],'one':[],'m':{},'ms':{}}",
                    "{'id':3,'l':null,'ll':null,'s':null,'ls':null,'one':null,'m':null,'ms':null}",
                    """
                    {'id':4,'l':[null],'ll':[null],'s':{'a':4,'t':null},'ls':[null],'one':[null],'m':{'k':null},\
                    'ms':{'9':{'day':null,'price':null}}}""",
                    "{'id':5,'l':[5],'ll':[[]],'s':{'a':5,'t':{'b':null}},'ls':null,'one':null,'m':{'k':[]},'ms':null}")
            .map(row -> row.replace('\'', '"'))
            .toList();

    private static final String SPARK_ROW = "id INT, l ARRAY<INT>, ll ARRAY<ARRAY<BIGINT>>,"
            + " s STRUCT<a: INT, t: STRUCT<b: ARRAY<STRING>>>, ls ARRAY<STRUCT<a: INT, b: STRING>>,"
            + " one ARRAY<STRUCT<a: INT>>, m MAP<STRING, ARRAY<INT>>,"
            + " ms MAP<STRING, STRUCT<day: DATE, price: DECIMAL(9, 2)>>";
    private static final String TENON_ROW = "id INTEGER, l INTEGER[], ll BIGINT[][],"
            + " s STRUCT(a INTEGER, t STRUCT(b VARCHAR[])), ls STRUCT(a INTEGER, b VARCHAR)[],"
            + " one STRUCT(a INTEGER)[], m MAP(VARCHAR, INTEGER[]),"
            + " ms MAP(VARCHAR, STRUCT(day DATE, price DECIMAL(9, 2)))";
    private static final String AS_JSON =
            "SELECT to_json({'id': id, 'l': l, 'll': ll, 's': s, 'ls': ls, 'one': one, 'm': m, 'ms': ms}) FROM ";

    private static SparkSession spark;

    private final Database database = Database.open();
    private final Session tenon = database.openSession();

    @TempDir
    Path folder;

    @BeforeAll
    static void startSpark() {
        spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", ZONE)
                .getOrCreate();
    }

    @AfterEach
    void cleanUp() {
        database.close();
        spark.conf().unset("spark.sql.parquet.writeLegacyFormat");
    }

    @AfterAll
    static void stopSpark() {
        spark.stop();
    }

    @ParameterizedTest
    @CsvSource({"INT96, LEGACY", "INT96, CORRECTED", "TIMESTAMP_MICROS, LEGACY", "TIMESTAMP_MICROS, CORRECTED"})
    void readsSparksTimestampsInEitherCalendar(String type, String calendar) {
        spark.conf().set("spark.sql.parquet.outputTimestampType", type);
        spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", calendar);
        spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", calendar);
        spark.sql(MOMENTS).write().mode("overwrite").parquet(folder.toString());
        tenon.execute("SET time_zone = '" + ZONE + "'");

        assertThat(tenon.query(String.class, "SELECT text FROM ? WHERE day = left(text, 10) AND moment = text", folder))
                .containsExactlyInAnyOrderElementsOf(
                        spark.sql(MOMENTS).select("text").as(Encoders.STRING()).collectAsList());
    }

    @Test
    void namesPartitionsAsSparkDoes() {
        String rows = CITIES.stream()
                .map(city -> "(1, '" + city + "')")
                .collect(Collectors.joining(", ", "SELECT * FROM (VALUES ", ") v (n, city)"));
        spark.sql(rows).write().mode("overwrite").partitionBy("city").parquet(folder.toString());
        assertThat(tenon.query(String.class, "SELECT city FROM ?", folder)).containsExactlyInAnyOrderElementsOf(CITIES);

        tenon.execute("COPY (" + rows + ") TO ? (FORMAT parquet, PARTITION_BY (city))", folder);
        assertThat(spark.read()
                        .parquet(folder.toString())
                        .select("city")
                        .as(Encoders.STRING())
                        .collectAsList())
                .containsExactlyInAnyOrderElementsOf(CITIES);
    }

    @ParameterizedTest
    @CsvSource({"false, v1", "false, v2", "true, v1", "true, v2"})
    void readsSparksNestedParquet(boolean legacy, String version) {
        spark.conf().set("spark.sql.parquet.writeLegacyFormat", legacy);
        nestedRows()
                .write()
                .mode("overwrite")
                .option("parquet.writer.version", version)
                .parquet(folder.toString());

        assertThat(tenon.query(String.class, AS_JSON + "?", folder)).containsExactlyInAnyOrderElementsOf(NESTED_ROWS);
    }

    /** In the legacy format, a list that cannot hold NULL has two levels in place of three. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsSparksListsOfRequiredElements(boolean legacy) {
        spark.conf().set("spark.sql.parquet.writeLegacyFormat", legacy);
        Dataset<Row> rows = spark.sql("""
                SELECT id, sequence(0, id % 5) AS l, IF(id % 3 = 0, NULL, array(array(id, 1), array(2))) AS ll,
                    array(named_struct('a', id)) AS one, array(named_struct('a', id, 'b', array('x'))) AS two,
                    map(id, array(id)) AS m, array(map('k', id)) AS lm
                FROM range(3000)""");
        rows.write()
                .mode("overwrite")
                .option("parquet.page.row.count.limit", 100)
                .parquet(folder.toString());
        String query = "SELECT to_json({'id': id, 'l': l, 'll': ll, 'one': one, 'two': two, 'm': m, 'lm': lm}) FROM ?";
        List<String> expected = asJson(rows);

        assertThat(tenon.query(String.class, query + " ORDER BY id", folder)).containsExactlyElementsOf(expected);
        assertThat(tenon.query(String.class, query + " WHERE id = 1234", folder))
                .containsExactly(expected.get(1234));
    }

    /** Spark leaves out the fields that are NULL, and nothing in JSON tells a map from a struct. */
    @Test
    void readsSparksNestedJson() {
        nestedRows().write().mode("overwrite").json(folder.toString());
        String source = "read_json(?, types = {'m': 'MAP(VARCHAR, INTEGER[])',"
                + " 'ms': 'MAP(VARCHAR, STRUCT(day DATE, price DECIMAL(9, 2)))'})";

        assertThat(tenon.query(String.class, AS_JSON + source, folder + "/*.json"))
                .containsExactlyInAnyOrderElementsOf(NESTED_ROWS);
    }

    @Test
    void sparkReadsNestedParquet() {
        String file = writeNestedRows("nested.parquet");

        assertThat(spark.read().parquet(file).schema()).isEqualTo(StructType.fromDDL(SPARK_ROW));
        for (boolean vectorized : List.of(true, false)) {
            spark.conf().set("spark.sql.parquet.enableNestedColumnVectorizedReader", vectorized);
            assertThat(asJson(spark.read().parquet(file))).containsExactlyInAnyOrderElementsOf(NESTED_ROWS);
        }
    }

    @Test
    void sparkReadsNestedJson() {
        String file = writeNestedRows("nested.json");

        assertThat(asJson(spark.read().schema(SPARK_ROW).json(file))).containsExactlyInAnyOrderElementsOf(NESTED_ROWS);
    }

    private String writeNestedRows(String name) {
        String file = folder.resolve(name).toString();
        tenon.execute(
                "COPY (SELECT r.* FROM (SELECT line::JSON::STRUCT(" + TENON_ROW
                        + ") AS r FROM UNNEST(?) t (line))) TO ?",
                NESTED_ROWS,
                file);
        return file;
    }

    private static Dataset<Row> nestedRows() {
        return spark.read().schema(SPARK_ROW).json(spark.createDataset(NESTED_ROWS, Encoders.STRING()));
    }

    private static List<String> asJson(Dataset<Row> rows) {
        return rows.selectExpr("to_json(struct(*), map('ignoreNullFields', 'false'))")
                .as(Encoders.STRING())
                .collectAsList();
    }
}
