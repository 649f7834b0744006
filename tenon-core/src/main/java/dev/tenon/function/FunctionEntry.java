package dev.tenon.function;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The documentation of one function: a row of {@code SHOW FUNCTIONS} and of docs/functions.md.
 *
 * @param names the function's name, then its aliases
 */
public record FunctionEntry(String kind, List<String> names, String usage, String description) {
    /**
     * The binder resolves a few scalar functions, and all aggregate, window and table functions, itself, so they are listed here as usage, aliases and
     * description.
     */
    private static final String SCALARS = """
            unnest(list) | | In `SELECT`, a row for each element, or a column for each field of a struct.
            named_struct('name', value, ...) | | A struct, as in Hive.
            struct_insert(struct, name := value, ...) | | The struct with more fields.
            struct_update(struct, name := value, ...) | | The struct with these fields replaced or added.
            element_at(list, n) | | `list[n]`; of a map, `map_extract`, which gives a list.
            list_aggregate(list, 'name') | list_aggr array_aggregate | `list_name(list)`, such as `list_sum`.
            from_json(json, structure) | json_transform | The JSON as the type that the structure describes, such as `'{"id": "INT"}'`; NULL where it does not fit.
            nextval('sequence') | | The next value of a sequence.
            currval('sequence') | | The value that this session drew last.
            """;

    private static final String AGGREGATES = """
        count(x) | | The number of values or, as `count(*)`, of rows.
        count_if(condition) | | The number of rows for which it is true.
        sum(x) | | A `HUGEINT` of integers and conditions, a `DECIMAL(38, s)` of decimals, else a `DOUBLE`.
        avg(x) | mean | The mean, a `DOUBLE`.
        min(x) | | The least value.
        max(x) | | The greatest value.
        any_value(x [ORDER BY key, ...]) | | Some value; with an order, the first.
        arg_min(x, key) | argmin min_by | `x` of a row with the least key.
        arg_max(x, key) | argmax max_by | `x` of a row with the greatest key.
        bool_and(x) | every | Whether all values are true.
        bool_or(x) | | Whether any value is true.
        string_agg(x [, separator] [ORDER BY key, ...]) | group_concat listagg | The values as one text, with commas between unless a separator is given.
        array_agg(x [ORDER BY key, ...]) | list | The values as a list, NULLs too.
        first(x [ORDER BY key, ...]) | arbitrary | `x` of the first row in the order, even if it is NULL. With no order, of some row.
        last(x [ORDER BY key, ...]) | | `x` of the last row in the order.
        percentile_cont(fraction) | | With `WITHIN GROUP (ORDER BY x)`, `quantile_cont(x, fraction)`.
        percentile_disc(fraction) | | With `WITHIN GROUP (ORDER BY x)`, `quantile_disc(x, fraction)`.
        median(x) | | `quantile_cont(x, 0.5)`; of text, `quantile_disc(x, 0.5)`.
        quantile_cont(x, fraction) | | The quantile, interpolated between the two nearest values. Integers give a `DOUBLE`, and dates a `TIMESTAMP`.
        quantile_disc(x, fraction) | | The smallest value that at least this fraction of the values do not exceed.
        var_samp(x) | variance | The variance of a sample; NULL for one row.
        var_pop(x) | | The variance of a population.
        stddev_samp(x) | stddev | The standard deviation of a sample; NULL for one row.
        stddev_pop(x) | | The standard deviation of a population.
        covar_samp(x, y) | | The covariance of a sample; NULL for one row.
        covar_pop(x, y) | | The covariance of a population.
        corr(x, y) | | The correlation; NaN when either argument does not vary.
        grouping(key, ...) | grouping_id | A bit for each key that the row's grouping set lacks, the last key lowest.
        """;

    private static final String WINDOWS = """
        row_number() | | The row's position in its partition, from 1.
        rank() | | The position of the first row that ties with this one.
        dense_rank() | | The rank, without gaps after ties.
        percent_rank() | | The rank, from 0 for the first row to 1 for the last.
        cume_dist() | | The fraction of the partition's rows that precede or tie with this one.
        ntile(n) | | Which of `n` equal parts of the partition holds the row.
        lag(x [, n [, default]]) | | `x` of the row `n` before, else `default`. These are 1 and NULL unless given.
        lead(x [, n [, default]]) | | `x` of the row `n` after, else `default`.
        first_value(x) | | `x` of the frame's first row.
        last_value(x) | | `x` of the frame's last row.
        nth_value(x, n) | | `x` of that row of the frame, else NULL.
        """;

    private static final String TABLES = """
        range([start,] stop [, step]) | | Evenly spaced integers or timestamps before `stop`, from 0 unless a start is given.
        generate_series([start,] stop [, step]) | | Evenly spaced integers or timestamps up to and including `stop`.
        unnest(list, ...) | | A row for each element. Several lists give a column each.
        read_csv(paths, option = value, ...) | read_csv_auto | The rows of CSV files.
        read_json(paths, option = value, ...) | read_json_auto read_ndjson | The objects of JSON files.
        read_parquet(paths, option = value, ...) | | The rows of Parquet files.
        """;

    static List<FunctionEntry> listing(List<FunctionDefinition> scalars) {
        return Stream.of(
                        scalars.stream()
                                .map(function -> new FunctionEntry(
                                        "scalar", function.names(), function.usage(), function.description())),
                        parse("scalar", SCALARS),
                        Stream.of(HigherOrderFunction.values()).map(HigherOrderFunction::entry),
                        BuiltInMacros.entries(),
                        parse("aggregate", AGGREGATES),
                        parse("window", WINDOWS),
                        parse("table", TABLES))
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<FunctionEntry> parse(String kind, String table) {
        return table.lines()
                .map(line -> line.split(" ?\\| ?", 3))
                .map(cells -> new FunctionEntry(
                        kind,
                        List.of((cells[0].substring(0, cells[0].indexOf('(')) + " " + cells[1])
                                .strip()
                                .split(" ", -1)),
                        cells[0],
                        cells[2]));
    }
}
