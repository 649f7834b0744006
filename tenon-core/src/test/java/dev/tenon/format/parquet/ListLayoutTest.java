package dev.tenon.format.parquet;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.format.Tables;
import dev.tenon.format.common.ByteSink;
import dev.tenon.session.Database;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Layouts of lists and pages that neither Tenon nor DuckDB writes. A leaf is given as its entries: the digits of the repetition
 * level, the definition level and the value if there is one. A slash begins a new page.
 */
class ListLayoutTest {
    /** Two elements, none, NULL, and one, in an optional list of required elements. */
    private static final String TWO_LEVELS = "021 122 01 00 023";

    private static final SchemaElement LIST = group("v", OPTIONAL, 1).setConverted_type(ConvertedType.LIST);

    @TempDir
    Path folder;

    private boolean secondVersion;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRepeatedLeafIsTheElement(boolean version2) throws IOException {
        secondVersion = version2;
        Path file = write(4, List.of(LIST, leaf("element", REPEATED)), "021 122 01 / 00 023");

        assertThat(rows(file)).containsExactly("[1, 2]", "[]", "NULL", "[3]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"array", "v_tuple"})
    void aGroupOfOneFieldIsTheElementByItsName(String name) throws IOException {
        Path file = write(4, List.of(LIST, group(name, REPEATED, 1), leaf("x", REQUIRED)), TWO_LEVELS);

        assertThat(rows(file)).containsExactly("[{'x': 1}, {'x': 2}]", "[]", "NULL", "[{'x': 3}]");
    }

    @Test
    void underAnyOtherNameItsFieldIs() throws IOException {
        Path file = write(4, List.of(LIST, group("bag", REPEATED, 1), leaf("x", REQUIRED)), TWO_LEVELS);

        assertThat(rows(file)).containsExactly("[1, 2]", "[]", "NULL", "[3]");
    }

    @Test
    void aGroupOfTwoFieldsIsTheElement() throws IOException {
        assertThat(rows(pairs("034 12 01 00 035")))
                .containsExactly("[{'x': 1, 'y': 4}, {'x': 2, 'y': NULL}]", "[]", "NULL", "[{'x': 3, 'y': 5}]");
    }

    @Test
    void twoLevelListsNest() throws IOException {
        SchemaElement inner = group("array", REPEATED, 1).setConverted_type(ConvertedType.LIST);
        Path file = write(3, List.of(LIST, inner, leaf("array", REPEATED)), "031 232 12 133 01 00");

        assertThat(rows(file)).containsExactly("[[1, 2], [], [3]]", "[]", "NULL");
    }

    @Test
    void aRepeatedFieldWithNoListAroundItIsAList() throws IOException {
        assertThat(rows(write(3, List.of(leaf("v", REPEATED)), "011 112 00 013")))
                .containsExactly("[1, 2]", "[]", "[3]");
        assertThat(rows(write(2, List.of(group("v", REPEATED, 1), leaf("x", REPEATED)), "021 222 11 00")))
                .containsExactly("[{'x': [1, 2]}, {'x': []}]", "[]");
    }

    @Test
    void aMapMayBeMarkedAsItsEntries() throws IOException {
        List<SchemaElement> schema = List.of(
                group("v", OPTIONAL, 1).setConverted_type(ConvertedType.MAP_KEY_VALUE),
                group("map", REPEATED, 2),
                leaf("key", REQUIRED),
                leaf("value", OPTIONAL));

        assertThat(rows(write(4, schema, TWO_LEVELS, "034 12 01 00 035")))
                .containsExactly("{1=4, 2=NULL}", "{}", "NULL", "{3=5}");
    }

    @Test
    void aRowMayContinueOnTheNextPages() throws IOException {
        Path file = write(3, List.of(LIST, leaf("element", REPEATED)), "021 / 122 / 123 024 / 125 026 / 127");

        assertThat(rows(file)).containsExactly("[1, 2, 3]", "[4, 5]", "[6, 7]");
        assertThat(Tables.rows(Tables.open(file), List.of(0), row -> row == 1)).containsExactly("[4, 5]");
        assertThat(Tables.rows(Tables.open(file), List.of(0), row -> row == 2)).containsExactly("[6, 7]");
    }

    /** The second field has too few rows, too many elements, too few, or begins within a row. */
    @ParameterizedTest
    @ValueSource(strings = {"034 12", "034 12 12 01 00 035", "034 01 00 035", "134 12 01 00 035"})
    void fieldsThatDisagreeAreRefused(String second) throws IOException {
        Path file = pairs(second);

        assertThatThrownBy(() -> rows(file)).hasMessageContaining(file.toString());
    }

    @Test
    void aFieldThatNoQueryUsesIsNotDecoded() throws IOException {
        Path file = pairs("03 12 01 00 03");
        try (Database database = Database.open()) {
            String elements = " FROM '" + file + "', UNNEST(v) u(e)";

            assertThat(Sql.run(database.openSession(), "SELECT sum(e.x)" + elements))
                    .containsExactly("6");
            assertThat(Sql.run(database.openSession(), "SELECT sum(v[1].x) FROM '" + file + "'"))
                    .containsExactly("4");
            assertThatThrownBy(() -> Sql.run(database.openSession(), "SELECT sum(e.y)" + elements))
                    .hasMessageContaining(file.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {101, 20_000})
    void aSchemaPastTheDepthLimitIsRefused(int depth) throws IOException {
        List<SchemaElement> schema = new ArrayList<>(Collections.nCopies(depth, group("v", REQUIRED, 1)));
        schema.add(leaf("x", REPEATED));
        Path file = write(1, schema, "011");

        assertThatThrownBy(() -> rows(file)).hasMessageContainingAll(file.toString(), "100");
    }

    private Path pairs(String second) throws IOException {
        List<SchemaElement> schema =
                List.of(LIST, group("element", REPEATED, 2), leaf("x", REQUIRED), leaf("y", OPTIONAL));
        return write(4, schema, TWO_LEVELS, second);
    }

    private static List<String> rows(Path file) {
        return Tables.rows(Tables.open(file), List.of(0), row -> true);
    }

    private static SchemaElement group(String name, FieldRepetitionType repetition, int children) {
        return new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
    }

    private static SchemaElement leaf(String name, FieldRepetitionType repetition) {
        return new SchemaElement(name).setRepetition_type(repetition).setType(Type.INT32);
    }

    private Path write(int rows, List<SchemaElement> column, String... leaves) throws IOException {
        byte[] magic = Footer.MAGIC.getBytes(StandardCharsets.US_ASCII);
        ByteSink file = new ByteSink();
        file.write(magic, 0, magic.length);
        List<ColumnChunk> chunks = new ArrayList<>();
        for (String leaf : leaves) {
            int start = file.size();
            for (String page : leaf.split(" / ", -1)) {
                writePage(List.of(page.split(" ")), file);
            }
            int size = file.size() - start;
            int entries = leaf.replace("/ ", "").split(" ", -1).length;
            chunks.add(new ColumnChunk(start)
                    .setMeta_data(new ColumnMetaData(
                            Type.INT32,
                            List.of(Encoding.PLAIN),
                            List.of("v"),
                            CompressionCodec.UNCOMPRESSED,
                            entries,
                            size,
                            size,
                            start)));
        }
        List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(1)));
        schema.addAll(column);
        int footer = file.size();
        Thrift.write(new FileMetaData(1, schema, rows, List.of(new RowGroup(chunks, footer, rows))), file);
        file.writeLittleEndian(file.size() - footer, Integer.BYTES);
        file.write(magic, 0, magic.length);
        return Files.write(folder.resolve("v.parquet"), Arrays.copyOf(file.array(), file.size()));
    }

    /** Each level is a run of its own, which takes two bytes at any width up to eight bits. */
    private void writePage(List<String> entries, ByteSink file) {
        int count = entries.size();
        ByteSink body = new ByteSink();
        for (int level = 0; level < 2; level++) {
            if (!secondVersion) {
                body.writeLittleEndian(2L * count, Integer.BYTES);
            }
            for (String entry : entries) {
                body.write(2);
                body.write(entry.charAt(level) - '0');
            }
        }
        List<String> values =
                entries.stream().filter(entry -> entry.length() > 2).toList();
        values.forEach(entry -> body.writeLittleEndian(entry.charAt(2) - '0', Integer.BYTES));
        int rows = (int) entries.stream().filter(entry -> entry.startsWith("0")).count();
        PageHeader header =
                new PageHeader(secondVersion ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE, body.size(), body.size());
        if (secondVersion) {
            header.setData_page_header_v2(
                    new DataPageHeaderV2(count, count - values.size(), rows, Encoding.PLAIN, 2 * count, 2 * count));
        } else {
            header.setData_page_header(new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE));
        }
        Thrift.write(header, file);
        file.write(body.array(), 0, body.size());
    }
}
