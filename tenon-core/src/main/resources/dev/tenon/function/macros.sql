-- The built-in functions that are written in SQL. Each has a line with its kind and its text in the manual, then its
-- name and aliases, its parameters and its body. FILTER, DISTINCT, ORDER BY and OVER of a call apply to every aggregate in the body.

-- scalar: The list with the value at its end.
list_append array_append array_push_back (list, value) AS list_concat(list, [value])

-- scalar: The list with the value at its start.
list_prepend array_prepend (value, list) AS list_concat([value], list)

-- scalar: The list without its last element.
array_pop_back (list) AS list[:-2]

-- scalar: The list without its first element.
array_pop_front (list) AS list[2:]

-- scalar: The first element.
list_first (list) AS list[1]

-- scalar: The last element.
list_last (list) AS list[-1]

-- scalar: The elements in descending order.
list_reverse_sort array_reverse_sort (list) AS list_sort(list, 'DESC')

-- scalar: The elements at these positions.
list_select array_select (list, positions) AS CASE WHEN list IS NOT NULL THEN list_transform(positions, n -> list[n]) END

-- scalar: The elements for which the list of conditions is true.
list_where array_where (list, conditions) AS list_filter(list, (x, n) -> conditions[n])

-- scalar: The distinct elements that both lists have, without NULLs.
list_intersect array_intersect (a, b) AS CASE WHEN b IS NOT NULL THEN list_filter(list_distinct(a), x -> list_contains(b, x)) END

-- scalar: The distinct elements of `a` that `b` lacks, without NULLs.
list_except array_except (a, b) AS CASE WHEN b IS NOT NULL THEN list_filter(list_distinct(a), x -> NOT list_contains(b, x)) END

-- scalar: The distinct elements of either list, without NULLs.
list_union array_union (a, b) AS list_distinct(a || b)

-- scalar: The pairs of elements at the same position. The shorter list is padded with NULLs.
list_zip array_zip (a, b) AS list_transform(generate_series(1, greatest(len(a), len(b), 0)), n -> row(a[n], b[n]))

-- scalar: The list cut to this length, or padded with the value.
list_resize array_resize (list, size, value := NULL) AS
  CASE WHEN list IS NOT NULL THEN list_transform(generate_series(1, size), n -> CASE WHEN n <= len(list) THEN list[n] ELSE value END) END

-- scalar: The positions of the elements, in the order of the elements.
list_grade_up array_grade_up grade_up (list) AS list_transform(list_sort(list_transform(list, (x, n) -> row(x, n))), e -> e[2])

-- scalar: The number of elements that are not NULL.
list_count (list) AS len(list_filter(list, x -> x IS NOT NULL))

-- scalar: The number of distinct elements that are not NULL.
list_unique array_unique (list) AS len(list_distinct(list))

-- scalar: The first element that is not NULL.
list_any_value (list) AS list_filter(list, x -> x IS NOT NULL)[1]

-- scalar: Whether all elements are true.
list_bool_and (list) AS list_min(CAST(list AS BOOLEAN[]))

-- scalar: Whether any element is true.
list_bool_or (list) AS list_max(CAST(list AS BOOLEAN[]))

-- scalar: The elements as one text; NULL if there is none.
list_string_agg (list, separator := ',') AS CASE WHEN list_count(list) > 0 THEN array_to_string(list, separator) END

-- scalar: The most frequent element; of several, the least.
list_mode (list) AS list_min(list_transform(list_histogram(list), e -> row(-e.value, e.key)))[2]

-- scalar: The sum of the products of the elements at the same position.
list_dot_product list_inner_product (a, b) AS
  CASE WHEN len(a) <> len(b) THEN error('The lists differ in length')
  WHEN list_count(a) + list_count(b) < len(a) + len(b) THEN error('A list has a NULL')
  ELSE list_sum(list_transform(a, (x, n) -> CAST(x AS DOUBLE) * b[n])) END

-- scalar: The Euclidean distance between two points.
list_distance (a, b) AS
  CASE WHEN list_dot_product(a, b) IS NOT NULL THEN sqrt(list_sum(list_transform(a, (x, n) -> (CAST(x AS DOUBLE) - b[n]) ^ 2))) END

-- scalar: The cosine of the angle between two vectors.
list_cosine_similarity (a, b) AS list_dot_product(a, b) / sqrt(list_dot_product(a, a) * list_dot_product(b, b))

-- scalar: A row for each position of the list, as `unnest` gives one for each element.
generate_subscripts (list, dimension := 1) AS
  unnest(CASE WHEN dimension = 1 THEN generate_series(1, len(list)) ELSE error('The dimension must be 1') END)

-- scalar: Whether the map has the key.
map_contains map_contains_key (map, key) AS list_contains(map_keys(map), key)

-- scalar: Whether the map has the value.
map_contains_value (map, value) AS list_contains(map_values(map), value)

-- scalar: A list of the key's value, which is empty if the map lacks the key.
map_extract (map, key) AS CASE WHEN map_contains(map, key) THEN [map[key]] WHEN map IS NOT NULL THEN [] END

-- scalar: The entries of both maps. For a key of both, `b` gives the value.
map_concat (a, b) AS CASE WHEN a IS NULL THEN b WHEN b IS NULL THEN a ELSE map_from_entries(list_concat(
  list_transform(a, e -> CASE WHEN map_contains(b, e.key) THEN {'key': e.key, 'value': b[e.key]} ELSE e END),
  list_filter(b, e -> NOT map_contains(a, e.key)))) END

-- scalar: The text as JSON, without spaces.
json (text) AS json_extract(text, '$')

-- scalar: Whether there is a value at the path.
json_exists (json, path) AS CASE WHEN json IS NOT NULL AND path IS NOT NULL THEN json_type(json, path) IS NOT NULL END

-- scalar: The JSON at the path, or NULL if that is an object or an array.
json_value (json, path) AS CASE WHEN json_type(json, path) NOT IN ('OBJECT', 'ARRAY', 'NULL') THEN json_extract(json, path) END

-- scalar: Whether the sign is negative, of -0.0 too.
signbit (x) AS starts_with(CAST(CAST(x AS DOUBLE) AS VARCHAR), '-')

-- scalar: A new UUID of version 4 for each row. It is no secret: its bits come from `random()`.
uuid gen_random_uuid uuidv4 () AS CAST(printf('%08x-%04x-4%03x-%04x-%012x', CAST(floor(random() * 2 ^ 32) AS BIGINT), CAST(floor(random() * 2 ^ 16) AS BIGINT), CAST(floor(random() * 2 ^ 12) AS BIGINT), CAST(floor((2 + random()) * 2 ^ 14) AS BIGINT), CAST(floor(random() * 2 ^ 48) AS BIGINT)) AS UUID)

-- scalar: The number of bits in text, as UTF-8, or in a blob.
bit_length (text) AS 8 * octet_length(text)

-- scalar: The code point of the first character, or -1 for empty text.
unicode ord (text) AS CASE WHEN text = '' THEN -1 ELSE ascii(text) END

-- scalar: The text with a backslash before each character that is special in a regular expression.
regexp_escape (text) AS regexp_replace(text, '([^\w\x{80}-\x{10FFFF}])', '\\\1', 'g')

-- scalar: The last part of a path, with either kind of slash.
parse_filename (path, trim_extension := false) AS
  regexp_replace(regexp_extract(path, '[^/\x5C]*$'), CASE WHEN trim_extension THEN '\.[^.]*$' ELSE '$' END, '')

-- scalar: A path without its last part.
parse_dirpath (path) AS regexp_replace(path, '[/\x5C]?[^/\x5C]*$', '')

-- scalar: An integer that is not negative in binary digits.
bin to_binary (n) AS printf('%b', CASE WHEN n < 0 THEN error('The number is negative') ELSE n END)

-- scalar: The number of bits that are set in an integer that is not negative.
bit_count (n) AS length(replace(bin(n), '0', ''))

-- scalar: The product of the integers from 1 to `n`, as a `HUGEINT`.
factorial (n) AS
  list_reduce(CAST(generate_series(1, CASE WHEN n < 0 THEN error('The number is negative') ELSE n END) AS HUGEINT[]), (total, x) -> total * x, CAST(1 AS HUGEINT))

-- scalar: Rounded, halves to the even neighbour.
round_even roundbankers (x, places := 0) AS
  CASE WHEN x <> trunc(x, places) AND round(x, places) - x = x - trunc(x, places) THEN round(x * 0.5, places) * 2 ELSE round(x, places) END

-- scalar: The Julian day number, with the time of day as its fraction.
julian (x) AS epoch(x) / 86400 + 2440588

-- scalar: The number of days in the month of a date.
days_in_month (x) AS day(last_day(x))

-- aggregate: The values that are not NULL, as a list.
collect_list (x) AS coalesce(list(x) FILTER (WHERE x IS NOT NULL), [])

-- aggregate: The distinct values that are not NULL, as a list.
collect_set (x) AS coalesce(list(DISTINCT x) FILTER (WHERE x IS NOT NULL), [])

-- aggregate: The values as a JSON array.
json_group_array json_arrayagg (x) AS to_json(list(x))

-- aggregate: A JSON object with a member for each row.
json_group_object json_objectagg (key, value) AS
  CAST('{' || string_agg(to_json(CAST(key AS VARCHAR)) || ':' || coalesce(CAST(to_json(value) AS VARCHAR), 'null'), ',') || '}' AS JSON)

-- aggregate: A map from each value to the number of its rows.
histogram (x) AS list_histogram(list(x) FILTER (WHERE x IS NOT NULL))

-- aggregate: The most frequent value; of several, the least.
mode (x) AS list_mode(list(x) FILTER (WHERE x IS NOT NULL))

-- aggregate: The entropy of the values, in bits.
entropy (x) AS coalesce(log2(count(x)) - list_sum(list_transform(map_values(histogram(x)), n -> n * log2(n))) / count(x), 0)

-- aggregate: The product, a `DOUBLE`.
product (x) AS list_product(list(x))

-- aggregate: The geometric mean.
geomean geometric_mean (x) AS exp(avg(ln(x)))

-- aggregate: The mean of `x`, each counted by its weight.
weighted_avg wavg (x, weight) AS sum(CAST(x AS DOUBLE) * weight) / sum(CASE WHEN x IS NOT NULL THEN weight END)

-- aggregate: The median of the distances from the median, a `DOUBLE`.
mad (x) AS list_mad(list(x))

-- aggregate: The skewness of a sample; NULL for fewer than three rows, or if they are all equal.
skewness (x) AS list_skewness(list(x))

-- aggregate: The excess kurtosis of a sample; NULL for fewer than four rows, or if they are all equal.
kurtosis (x) AS list_kurtosis(list(x))

-- aggregate: The excess kurtosis of a population; NULL for fewer than four rows, or if they are all equal.
kurtosis_pop (x) AS (kurtosis(x) * (count(x) - 2) * (count(x) - 3) / (count(x) - 1) - 6) / (count(x) + 1)

-- aggregate: The standard error of the mean, `stddev_pop(x) / sqrt(count(x))`.
sem (x) AS stddev_pop(x) / sqrt(count(x))

-- aggregate: `count(DISTINCT x)`, which is exact.
approx_count_distinct (x) AS count(DISTINCT x)

-- aggregate: `quantile_disc(x, fraction)`, which is exact.
approx_quantile quantile (x, fraction) AS quantile_disc(x, fraction)

-- aggregate: The bits that all values have.
bit_and (x) AS list_reduce(list(DISTINCT x) FILTER (WHERE x IS NOT NULL), (a, b) -> a & b)

-- aggregate: The bits that any value has.
bit_or (x) AS list_reduce(list(DISTINCT x) FILTER (WHERE x IS NOT NULL), (a, b) -> a | b)

-- aggregate: The bits that an odd number of values have.
bit_xor (x) AS list_reduce(list(x) FILTER (WHERE x IS NOT NULL), (a, b) -> xor(a, b))

-- aggregate: The number of rows that have both values. The other `regr_` functions use only those rows.
regr_count (y, x) AS count(*) FILTER (WHERE x IS NOT NULL AND y IS NOT NULL)

-- aggregate: The mean of `x`.
regr_avgx (y, x) AS avg(x) FILTER (WHERE y IS NOT NULL)

-- aggregate: The mean of `y`.
regr_avgy (y, x) AS regr_avgx(x, y)

-- aggregate: The sum of the squared deviations of `x`.
regr_sxx (y, x) AS regr_count(y, x) * var_pop(x) FILTER (WHERE y IS NOT NULL)

-- aggregate: The sum of the squared deviations of `y`.
regr_syy (y, x) AS regr_sxx(x, y)

-- aggregate: The sum of the products of the deviations.
regr_sxy (y, x) AS regr_count(y, x) * covar_pop(y, x)

-- aggregate: The slope of the least-squares line; NULL if `x` does not vary.
regr_slope (y, x) AS covar_pop(y, x) / nullif(var_pop(x) FILTER (WHERE y IS NOT NULL), 0)

-- aggregate: Where that line crosses the y axis.
regr_intercept (y, x) AS regr_avgy(y, x) - regr_slope(y, x) * regr_avgx(y, x)

-- aggregate: The coefficient of determination of that line.
regr_r2 (y, x) AS CASE WHEN regr_sxx(y, x) = 0 THEN NULL WHEN regr_syy(y, x) = 0 THEN 1 ELSE power(corr(y, x), 2) END

-- table: A row with `key` and `value` for each member of a JSON object, or element of an array. Arrays count from 0.
json_each (json, path := '$') AS TABLE
  SELECT coalesce(m.key, CAST(m.n - 1 AS VARCHAR)) AS key, m.value
  FROM UNNEST(json_keys(json, path), CASE json_type(json, path)
    WHEN 'OBJECT' THEN json_extract(json_extract(json, path), '$.*')
    ELSE json_extract(json_extract(json, path), '$[*]') END) WITH ORDINALITY AS m (key, value, n)
