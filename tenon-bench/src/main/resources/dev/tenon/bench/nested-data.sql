-- Data of the nested suite, in DuckDB's SQL, in the manner of join-data.sql.
CREATE MACRO pick(i, salt, n) AS (hash(i * 64 + salt) % n::UBIGINT)::BIGINT;

CREATE TABLE product AS
SELECT i AS id, 'category-' || pick(i, 1, 200) AS category, (pick(i, 2, 10000) / 100)::DECIMAL(8, 2) AS price
FROM range(scaled(300000)) t(i);

CREATE TABLE purchase AS
SELECT i AS id, list_transform(range(4), lambda n: {
  'product_id': pick(i, 3 + n, scaled(300000)), 'quantity': (1 + pick(i, 7 + n, 9))::INT, 'note': 'note-' || pick(i, 11 + n, 100000)}) AS items
FROM range(scaled(5000000)) t(i);

CREATE TABLE account AS SELECT i AS id, pick(i, 15, 25)::INT AS region FROM range(scaled(500000)) t(i);

CREATE TABLE event AS
SELECT i AS id, '{"kind": "click", "page": "/p/' || pick(i, 16, 5000) || '", "user": {"id": ' || pick(i, 17, scaled(500000))
  || ', "name": "user ' || pick(i, 18, 1000) || '"}, "tags": ["a", "b"]}' AS body
FROM range(scaled(3000000)) t(i);

CREATE TABLE article AS
SELECT i AS id, list_transform(range(1 + pick(i, 19, 6)), lambda n: 'tag-' || pick(i, 20 + n, 20000)) AS tags FROM range(scaled(1000000)) t(i);

-- Few enough that a nested loop over them ends.
CREATE TABLE subscription AS SELECT i AS id, 'tag-' || pick(i, 30, 20000) AS tag FROM range(200) t(i);
