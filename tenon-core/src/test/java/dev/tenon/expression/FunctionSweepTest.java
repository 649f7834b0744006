package dev.tenon.expression;

import static dev.tenon.expression.Evaluation.ENVIRONMENT;
import static dev.tenon.expression.Evaluation.ERROR;
import static dev.tenon.expression.Evaluation.NULL;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.HUGEINT;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIME;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.TINYINT;
import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.TenonException;
import dev.tenon.testing.Sweep;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each cast, comparison and function on every combination of awkward values. Row by row, the results must be
 * DuckDB's. They must then be the same in a batch, in either form of vector, with constants, and as a filter.
 */
class FunctionSweepTest {
    private static final Map<String, Sample> SAMPLES = new LinkedHashMap<>();

    /** The titles of the sweeps where Tenon keeps a decimal exact, and DuckDB caps its digits or takes a double. */
    private static final Pattern OTHER_TYPE = Pattern.compile("\\* .*decimal.*|% .*(wide|hugeint).*");

    private static Connection duckDb;

    private record Sample(Type type, List<String> values) {}

    static {
        sample("boolean", BOOLEAN, "true|false");
        sample("tinyint", TINYINT, "0|-2|7|127|-128");
        sample("integer", INTEGER, "0|1|-7|155|2147483647|-2147483647");
        sample("bigint", BIGINT, "0|-1|3|4294967296|9223372036854775807|-9223372036854775807");
        sample("hugeint", HUGEINT, "0|-2|9223372036854775808|-99999999999999999999999999999999999999");
        sample("decimal", Type.decimal(9, 2), "0|0.05|-2.5|1.45|9999999.99|-127.5");
        sample("wide", Type.decimal(30, 10), "0|-0.5|3.0000000001|12345678901234567890.0123456789");
        sample("float", Type.FLOAT, "0|-2.5|1.1|16777216|3e38|inf");
        sample("double", DOUBLE, "0|-0.0|0.5|-2.5|123.456|0.30000000000000004|1e-7|2e23|1e308|-inf|nan");
        sample("small", INTEGER, "0|1|2|3|6|-1|-2|-7");
        sample("factor", DOUBLE, "0.5|-2.25|3");
        sample("text", VARCHAR, "|a|abc|a,b,,c|  añb😀 |ABC abc abcabd @[`{ Zz end|%_");
        sample("part", VARCHAR, "|a|,|ñ|abd| a");
        sample("pattern", VARCHAR, "|%|_|abc|a%|%c|%b%|a_c|%a%b%d%|%ñ_😀_|_%_|%a_%_c%|$%$_|%ABC%");
        sample(
                "number",
                VARCHAR,
                "0|-0|12| +12 |-128|128|1.5|-2.5|.5|1.|1e3|1.005|1e-2|1_000|9223372036854775807|"
                        + "-9223372036854775808|12345678901234567890.5|0.1234567890123456789||-|.|1x|1 2|1e|--1|nan|-Infinity");
        sample("word", VARCHAR, "true|F|Yes|n|1|0|2||maybe|a\\x00\\xfF|\\x4|é");
        sample(
                "moment",
                VARCHAR,
                "2020-02-29|2021-02-29|2020-1-5|2020/01/05| 2020-01-05|20200105|2020-13-01|2020-01-0:|202:-01-05|2020.01-05|2020-00-10|"
                        + "2020-01-05 10:11|2020-01-05T10:11:12.5|2020-01-05 10:11:12.1234567Z|2020-01-05 10:11:12+05:30|"
                        + "2020-01-05 10:11:12-0800|2020-07-05 10:11:12 Europe/Paris|1:2:3||x");
        sample("clock", VARCHAR, "1:2:3|10:11|10:11:12.1234567|10:11:12+02|2020-01-05 10:11|25:00:00|10:61||x");
        sample(
                "span",
                VARCHAR,
                "1 day|2 Years 3 months|-1 week|1.5 days|1.5 months|1.5 years|90 minutes|1 day 02:03:04.5|"
                        + "-01:30:00|3 days ago|5|2h|1 fortnight|day||9999999999 years");
        sample("blob", BLOB, "|a|\\x00\\xFF\\x27");
        sample("date", DATE, "1970-01-01|1969-12-31|2020-02-29|2021-01-03|2000-12-31|2024-12-30");
        sample("time", TIME, "00:00:00|23:59:59.999999|12:30:00.5");
        sample(
                "timestamp",
                TIMESTAMP,
                "1969-12-31 23:59:59.5|2020-01-31 00:00:00|2024-03-10 02:30:00|2023-11-05 01:30:00.012");
        sample("instant", TIMESTAMP_TZ, "2024-03-09 15:00:00Z|2024-03-10 15:45:10.25Z|2024-01-01 01:00:00Z");
        sample("interval", INTERVAL, "0 days|1 month|30 days|-14 months 3 days|36:00:00.25|1 day -00:00:01");
    }

    private static final String NUMBERS = "tinyint/integer/bigint/hugeint/decimal/wide/float/double";
    private static final String MOMENTS = "date/timestamp/instant";

    /** Names, then the choices of sample for each argument. A constant is in quotes, or a number. */
    private static final List<String> CALLS = List.of(
            "+,-,*,/,//,% " + NUMBERS + " " + NUMBERS,
            "-,abs,sign,round,trunc,floor,ceil " + NUMBERS,
            "round,trunc integer/decimal/wide/double 1/-1/0",
            "sqrt,exp,ln,log,log2,sin,cos,tan,asin,acos,atan,degrees,radians,isnan,isinf,isfinite factor",
            "power,atan2 factor factor",
            "isnan,isinf,isfinite double",
            "coalesce,greatest,least,nullif integer/decimal/double integer/bigint/decimal",
            "coalesce,greatest,least,nullif text text",
            "coalesce,greatest hugeint hugeint",
            "length,strlen,lower,upper,trim,ltrim,rtrim,reverse,ascii,md5,hex text",
            "hex bigint/blob",
            "octet_length,md5 blob",
            "||,concat text/integer/date text",
            "|| blob blob",
            "concat_ws part text part",
            "substring,left,right,repeat text small",
            "substring text small small",
            "trim,ltrim,rtrim,strpos,contains,starts_with,ends_with text part",
            "lpad,rpad text small part",
            "split_part text part small",
            "replace text part part",
            "like,ilike text pattern",
            "like,ilike text pattern '$'",
            "+,- " + MOMENTS + "/time/interval interval",
            "+,- date 1/-400",
            "+ date time",
            "- " + MOMENTS + " " + MOMENTS,
            "- interval",
            "* interval small/factor",
            "year,quarter,month,day,hour,minute,second,millisecond,microsecond,decade,century,epoch " + MOMENTS
                    + "/interval",
            "week,dayofweek,isodow,dayofyear,isoyear,yearweek,millennium,dayname,monthname,last_day " + MOMENTS,
            "hour,second,epoch time",
            "date_trunc 'decade'/'year'/'quarter'/'month'/'week'/'day'/'hour'/'second' " + MOMENTS,
            "date_diff 'year'/'quarter'/'month'/'week'/'day'/'hour'/'millisecond' date/timestamp date/timestamp",
            "date_diff 'month'/'day' instant instant",
            "strftime " + MOMENTS + " '%a%A%b%B%c|%d%-d%f%g%G%H%I%j%m%M%p%S%u%U%V%w%W%x%X%y%Y%z%%'",
            "make_date 2020/1900 small 29/31",
            "to_years,to_months,to_weeks,to_days,to_hours,to_minutes,to_seconds,to_microseconds 3/-1",
            "to_seconds,to_milliseconds factor");

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("SET threads = 1; SET TimeZone = '" + ENVIRONMENT.timeZone() + "'");
        }
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckDb.close();
    }

    @TestFactory
    Stream<DynamicTest> functions() {
        return CALLS.stream().flatMap(line -> {
            List<String> words = List.of(line.split(" "));
            List<List<String>> choices =
                    words.stream().skip(1).map(word -> List.of(word.split("/"))).toList();
            return Stream.of(words.get(0).split(","))
                    .flatMap(name -> Sweep.sample(product(choices), 5, name.hashCode()).stream()
                            .map(arguments -> sweep(
                                    name, arguments, sqlOf(name), operands -> TypedExpressions.call(name, operands))));
        });
    }

    @TestFactory
    Stream<DynamicTest> casts() {
        List<String> numbers = List.of(("boolean/" + NUMBERS).split("/"));
        return Stream.of(
                        product(List.of(numbers, numbers)),
                        product(List.of(List.copyOf(SAMPLES.keySet()), List.of("text"))),
                        product(List.of(List.of("number"), List.of(NUMBERS.split("/")))),
                        product(List.of(List.of("word"), List.of("boolean", "blob"))),
                        product(List.of(
                                List.of("moment", "timestamp", "instant", "date"), List.of(MOMENTS.split("/")))),
                        product(List.of(List.of("clock", "timestamp"), List.of("time"))),
                        List.of(List.of("span", "interval")))
                .flatMap(List::stream)
                .map(pair -> {
                    Type type = SAMPLES.get(pair.get(1)).type();
                    return sweep(
                            "as " + type,
                            pair.subList(0, 1),
                            sql -> "CAST(" + sql.get(0) + " AS " + type + ")",
                            operands -> TypedExpressions.cast(operands.get(0), type, false));
                });
    }

    @TestFactory
    Stream<DynamicTest> comparisons() {
        return Stream.of(
                        "integer integer",
                        "bigint bigint",
                        "integer decimal",
                        "hugeint bigint",
                        "wide decimal",
                        "double double",
                        "float decimal",
                        "text text",
                        "blob blob",
                        "date timestamp",
                        "date instant",
                        "interval interval",
                        "boolean boolean")
                .flatMap(pair -> Stream.of(Comparison.Operator.values())
                        .map(operator -> sweep(
                                operator.symbol(),
                                List.of(pair.split(" ")),
                                sql -> String.join(" " + operator.symbol() + " ", sql),
                                operands -> TypedExpressions.compare(operator, operands.get(0), operands.get(1)))));
    }

    private static Function<List<String>, String> sqlOf(String name) {
        if (name.endsWith("like")) {
            return sql -> sql.get(0) + " " + name + " " + String.join(" ESCAPE ", sql.subList(1, sql.size()));
        }
        if (Character.isLetter(name.charAt(0))) {
            return sql -> name + "(" + String.join(", ", sql) + ")";
        }
        return sql -> sql.size() == 1 ? name + sql.get(0) : String.join(" " + name + " ", sql);
    }

    private static DynamicTest sweep(
            String name,
            List<String> arguments,
            Function<List<String>, String> sql,
            Function<List<Expression>, Expression> build) {
        String title = name + " " + String.join(" ", arguments);
        return DynamicTest.dynamicTest(title, () -> {
            List<Column> layout = new ArrayList<>();
            List<Expression> operands = new ArrayList<>();
            for (String argument : arguments) {
                if (SAMPLES.containsKey(argument)) {
                    layout.add(new Column(
                            layout.size(),
                            argument + "_" + layout.size(),
                            SAMPLES.get(argument).type()));
                    operands.add(layout.get(layout.size() - 1));
                } else {
                    operands.add(Evaluation.literal(
                            argument.startsWith("'") ? VARCHAR : INTEGER, argument.replace("'", "")));
                }
            }
            List<List<String>> texts = product(arguments.stream()
                    .filter(SAMPLES::containsKey)
                    .map(argument -> SAMPLES.get(argument).values())
                    .toList());
            List<List<Literal>> rows = texts.stream()
                    .map(row -> layout.stream()
                            .map(column -> Evaluation.literal(column.type(), row.get(column.id())))
                            .toList())
                    .toList();
            Expression expression = build.apply(operands);
            List<String> results =
                    rows.stream().map(row -> resultOf(expression, layout, row)).toList();
            checkConsistency(title, expression, layout, rows, results);
            String query =
                    sql.apply(operands.stream().map(ExpressionPrinter::print).toList());
            assertThat(differences(
                            query,
                            layout,
                            texts,
                            expression.type(),
                            results,
                            OTHER_TYPE.matcher(title).matches()))
                    .as(title)
                    .isEmpty();
        });
    }

    private static String resultOf(Expression expression, List<Column> layout, List<Literal> row) {
        try {
            return Evaluation.project(expression, layout, Evaluation.batch(layout, List.of(row), false))
                    .get(0);
        } catch (TenonException refused) {
            return ERROR;
        }
    }

    private static void checkConsistency(
            String title, Expression expression, List<Column> layout, List<List<Literal>> rows, List<String> results) {
        assertThat(Expressions.canFail(expression) || !results.contains(ERROR))
                .as("%s admits that it can fail", title)
                .isTrue();
        List<List<Literal>> sound = IntStream.range(0, rows.size())
                .filter(row -> !results.get(row).equals(ERROR))
                .mapToObj(rows::get)
                .toList();
        List<String> expected =
                results.stream().filter(result -> !result.equals(ERROR)).toList();
        for (boolean coded : List.of(false, true)) {
            Batch batch = Evaluation.batch(layout, sound, coded);
            assertThat(Evaluation.project(expression, layout, batch))
                    .as("%s in a batch", title)
                    .isEqualTo(expected);
            if (expression.type().equals(BOOLEAN)) {
                assertThat(Evaluation.select(expression, layout, batch))
                        .as(title)
                        .isEqualTo(Evaluation.rowsWith("true", expected));
                assertThat(Evaluation.select(new Not(expression), layout, batch))
                        .as(title)
                        .isEqualTo(Evaluation.rowsWith("false", expected));
            }
        }
        for (Column column : layout) {
            checkHiddenValues(title, expression, layout, rows, column);
            for (int row = 0; row < rows.size(); row++) {
                Expression constant = Expressions.substitute(
                        expression, Map.of(column, rows.get(row).get(column.id())));
                Expression folded = ConstantFolder.fold(constant, ENVIRONMENT);
                // A NULL constant may decide the result before the other argument's cast fails.
                if (!results.get(row).equals(ERROR)) {
                    assertThat(resultOf(folded, layout, rows.get(row)))
                            .as("%s with %s", title, rows.get(row))
                            .isEqualTo(results.get(row));
                }
            }
        }
    }

    /** Hides all of a column's values under NULL flags: they must then have no effect. */
    private static void checkHiddenValues(
            String title, Expression expression, List<Column> layout, List<List<Literal>> rows, Column column) {
        List<List<Literal>> blanked = rows.stream()
                .map(row -> layout.stream()
                        .map(each -> each.equals(column) ? Literal.nullOf(each.type()) : row.get(each.id()))
                        .toList())
                .toList();
        List<String> expected =
                blanked.stream().map(row -> resultOf(expression, layout, row)).toList();
        List<Vector> vectors =
                new ArrayList<>(Evaluation.batch(layout, rows, false).columns());
        vectors.set(column.id(), vectors.get(column.id()).withNulls(Scratch.HEAP.booleans(rows.size(), true)));
        if (!expected.contains(ERROR)) {
            assertThat(Evaluation.project(expression, layout, Batch.of(rows.size(), vectors)))
                    .as("%s under NULL", title)
                    .isEqualTo(expected);
        }
    }

    private static List<String> differences(
            String sql,
            List<Column> layout,
            List<List<String>> rows,
            Type type,
            List<String> results,
            boolean otherType)
            throws SQLException {
        String values = IntStream.range(0, rows.size())
                .mapToObj(row -> layout.stream()
                        .map(column -> ", " + quoted(rows.get(row).get(column.id())) + "::" + column.type())
                        .collect(Collectors.joining("", "(" + row, ")")))
                .collect(Collectors.joining(", "));
        String names = layout.stream().map(column -> ", " + column.name()).collect(Collectors.joining());
        String query = "SELECT TRY(%s)::VARCHAR, typeof(%s) FROM (VALUES %s) t(i%s) ORDER BY i"
                .formatted(sql, sql, values, names);
        List<String> differences = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet theirs = statement.executeQuery(query)) {
            for (int row = 0; theirs.next(); row++) {
                String expected =
                        Objects.requireNonNullElse(theirs.getString(1), NULL).replace("-nan", "nan");
                String actual = results.get(row).equals(ERROR) ? NULL : results.get(row);
                if (!theirs.getString(2).equals(type.toString())) {
                    return otherType ? List.of() : List.of(type + " is not " + theirs.getString(2));
                }
                if (!actual.equals(expected) && !areClose(type, actual, expected)) {
                    differences.add(rows.get(row) + " gives " + results.get(row) + ", not " + expected);
                }
            }
        }
        return differences;
    }

    private static boolean areClose(Type type, String actual, String expected) {
        if (!type.isFloatingPoint() || !actual.matches("-?\\d.*") || !expected.matches("-?\\d.*")) {
            return false;
        }
        double value = Double.parseDouble(expected);
        double error = Math.abs(Double.parseDouble(actual) - value);
        return error > 0 && error <= 2 * (type.equals(DOUBLE) ? Math.ulp(value) : Math.ulp((float) value));
    }

    private static String quoted(String text) {
        return text == null ? NULL : "'" + text + "'";
    }

    private static void sample(String name, Type type, String values) {
        SAMPLES.put(
                name,
                new Sample(
                        type,
                        Stream.concat(Stream.of(values.split("\\|")), Stream.of((String) null))
                                .toList()));
    }

    private static List<List<String>> product(List<List<String>> choices) {
        List<List<String>> rows = List.of(List.of());
        for (List<String> choice : choices) {
            rows = rows.stream()
                    .flatMap(row -> choice.stream()
                            .map(value -> Stream.concat(row.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        return rows;
    }
}
