package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final String AWKWARD_VALUES = """
            SELECT * FROM (VALUES (1.50, '木材', true), (-20, 'a|b,"c"\n<i>_x_', NULL), (NULL, '', false)) AS t (n, my_text, "a*b")""";

    @Test
    void table() {
        assertThat(print("table", AWKWARD_VALUES)).isEqualTo("""
                ┌────────┬─────────────────┬───────┐
                │      n │ my_text         │ a*b   │
                ├────────┼─────────────────┼───────┤
                │   1.50 │ 木材            │ true  │
                │ -20.00 │ a|b,"c"\\n<i>_x_ │ NULL  │
                │   NULL │                 │ false │
                └────────┴─────────────────┴───────┘
                """);
    }

    @Test
    void csv() {
        assertThat(print("csv", AWKWARD_VALUES))
                .isEqualTo("n,my_text,a*b\n1.50,木材,true\n-20.00,\"a|b,\"\"c\"\"\n<i>_x_\",\n,\"\",false\n");
    }

    @Test
    void json() {
        assertThat(print("json", AWKWARD_VALUES)).isEqualTo("""
                [
                {"n":1.50,"my_text":"木材","a*b":true},
                {"n":-20.00,"my_text":"a|b,\\"c\\"\\n<i>_x_","a*b":null},
                {"n":null,"my_text":"","a*b":false}
                ]
                """);
        assertThat(print("json", "SELECT 1 WHERE false")).isEqualTo("[]\n");
        assertThat(print("json", "SELECT CAST('nan' AS DOUBLE) AS a, 1e100 AS a, 3 AS a_1"))
                .contains("{\"a\":\"nan\",\"a_2\":1e+100,\"a_1\":3}");
    }

    @Test
    void nestedValuesAreJsonInJsonAndOneCellInCsv() {
        String query = """
                SELECT * FROM (VALUES ([1, NULL], {'a': 'x"y', 'b': [DATE '2024-03-05']}, MAP {1: 1.50}, '{"k": [true]}'::JSON),
                    ([], NULL, MAP {}, NULL)) AS t (l, s, m, j)""";

        assertThat(print("json", query)).isEqualTo("""
                [
                {"l":[1,null],"s":{"a":"x\\"y","b":["2024-03-05"]},"m":{"1":1.50},"j":{"k":[true]}},
                {"l":[],"s":null,"m":{},"j":null}
                ]
                """);
        assertThat(print("csv", query)).isEqualTo("""
                l,s,m,j
                "[1, NULL]","{'a': 'x""y', 'b': [2024-03-05]}",{1=1.50},"{""k"": [true]}"
                [],,{},
                """);
    }

    @Test
    void markdown() {
        assertThat(print("markdown", AWKWARD_VALUES)).isEqualTo("""
                | n | my_text | a\\*b |
                | ---: | --- | --- |
                | 1.50 | 木材 | true |
                | -20.00 | a\\|b,"c"<br>\\<i\\>\\_x\\_ | NULL |
                | NULL |  | false |
                """);
    }

    @Test
    void controlCharactersNeverReachATerminal() {
        assertThat(print("table", "SELECT '\u001b[2J\u202e' AS \"\u0007\"")).contains("\\u001b[2J\\u202e", "\\u0007");
        assertThat(Outcome.of("-c", "SELECT CAST('\u001b[2J' AS INTEGER)").err())
                .contains("[2J")
                .doesNotContain("\u001b");
    }

    @Test
    void aTableWidensForALaterPage() {
        assertThat(print("table", "SELECT range AS n FROM range(1001)"))
                .endsWith("│ 999 │\n├──────┤\n│ 1000 │\n└──────┘\n");
    }

    @Test
    void aTableDoesNotHoldManyLongValues() throws IOException {
        StringWriter out = new StringWriter();
        TablePrinter printer = new TablePrinter(List.of("s"), List.of(false), out);
        for (int row = 0; row < 3; row++) {
            printer.print(new String[] {"x".repeat(500_000)});
        }
        assertThat(out.getBuffer().length()).isGreaterThan(1_500_000);
    }

    @Test
    void aPlanHasNoBox() {
        assertThat(print("table", "EXPLAIN FORMAT=JSON SELECT 1"))
                .startsWith("{")
                .endsWith("}\n");
    }

    private static String print(String format, String sql) {
        Outcome outcome = Outcome.of("--format", format, "-c", sql);
        assertThat(outcome.err()).isEmpty();
        return outcome.out();
    }

    @Test
    void excel() {
        assertThat(print("excel", "SELECT '=1+1' AS \"@name\", -5 AS n, '-5+x' AS text, '00501' AS code, 'Zoë' AS who"))
                .isEqualTo("\uFEFF'@name,n,text,code,who\r\n'=1+1,-5,'-5+x,'00501,Zoë\r\n");
    }
}
