-- Joins of $rows rows to as many, whose answers are small. Each answer is that for a million rows, where testing every pair would take hours.

-- name: null_safe_equality
CREATE TABLE a AS SELECT NULLIF(range, 0) AS k FROM range($rows);
SELECT count(*) FROM a x JOIN a y ON x.k = y.k OR (x.k IS NULL AND y.k IS NULL);
-- answer: 1000000

-- name: null_as_wildcard
CREATE TABLE a AS SELECT NULLIF(range, 0) AS k FROM range($rows);
SELECT count(*) FROM a x JOIN a y ON x.k = y.k OR y.k IS NULL;
-- answer: 1999999

-- name: or_with_arithmetic
CREATE TABLE a AS SELECT range AS k FROM range($rows);
SELECT count(*) FROM a x JOIN a y ON x.k = y.k OR x.k + 7 = y.k;
-- answer: 1999993

-- name: few_keys_and_band
CREATE TABLE a AS SELECT range % 2 AS k, range AS t FROM range($rows);
SELECT count(*) FROM a x JOIN a y ON x.k = y.k AND y.t BETWEEN x.t AND x.t + 2;
-- answer: 1999998

-- name: distance
CREATE TABLE a AS SELECT range AS t FROM range($rows);
SELECT count(*) FROM a x JOIN a y ON abs(x.t - y.t) <= 1;
-- answer: 2999998

-- name: greater_than_all
CREATE TABLE a AS SELECT range AS t FROM range($rows);
SELECT count(*) FROM a WHERE t + 10 > ALL (SELECT t FROM a);
-- answer: 10

-- name: latest_earlier_row
CREATE TABLE a AS SELECT range % 4 AS k, range AS t FROM range($rows);
SELECT sum(t - (SELECT y.t FROM a y WHERE y.k = x.k AND y.t < x.t ORDER BY y.t DESC LIMIT 1)) FROM a x;
-- answer: 3999984

-- name: running_total
CREATE TABLE a AS SELECT range AS t, 2 AS v FROM range($rows);
SELECT max(total) FROM (SELECT x.t, sum(y.v) AS total FROM a x JOIN a y ON y.t <= x.t GROUP BY x.t) r;
-- answer: 2000000

-- name: prefixes
CREATE TABLE a AS SELECT (1000000 + range) || '/' AS folder FROM range($rows);
SELECT count(*) FROM (SELECT folder || 'readme' AS path FROM a) f JOIN a ON f.path LIKE a.folder || '%';
-- answer: 1000000

-- name: three_many_to_many
CREATE TABLE a AS SELECT range % 1000 AS k, range // 1000 AS j FROM range($rows);
SELECT count(*) FROM a w JOIN a x ON w.k = x.j JOIN a y ON x.k = y.j JOIN a z ON y.k = z.j;
-- answer: 1000000000000000

-- name: triangles_around_a_hub
CREATE TABLE e AS SELECT 0 AS s, range AS t FROM range(1, $rows // 2 + 1) UNION ALL SELECT range, 0 FROM range(1, $rows // 2 + 1) UNION ALL SELECT 1, 2;
SELECT count(*) FROM e x JOIN e y ON x.t = y.s JOIN e z ON y.t = z.s AND z.t = x.s;
-- answer: 3
