-- Data of the join suite, in DuckDB's SQL. Every table is then written to one Parquet file.
-- pick(i, salt, n) is a repeatable pseudo-random number in [0, n); wide(k) spreads keys over 62 bits.
-- scaled(n), which the caller defines, is n times the scale factor.
CREATE MACRO pick(i, salt, n) AS (hash(i * 64 + salt) % n::UBIGINT)::BIGINT;
CREATE MACRO wide(k) AS (hash(k::BIGINT) >> 2)::BIGINT;

CREATE TABLE account AS
SELECT i AS id, wide(i) AS token, 'user-' || wide(i) || '@example.org' AS email,
       (i % 1000)::INT AS branch, (i // 1000)::INT AS seat, pick(i, 1, 25)::INT AS region,
       (pick(i, 2, 1000000) / 100)::DECIMAL(12, 2) AS credit
FROM range(scaled(2000000)) t(i);

CREATE TABLE product AS
SELECT i AS id, 'category-' || pick(i, 3, 200) AS category, pick(i, 4, 1000)::INT AS brand
FROM range(scaled(300000)) t(i);

CREATE TABLE shop AS
SELECT i AS id, 'city-' || pick(i, 5, 100) AS city, pick(i, 6, 3)::INT AS status FROM range(10000) t(i);

CREATE TABLE sale AS
SELECT i AS id, a AS account_id, wide(a) AS token, (a % 1000)::INT AS branch, (a // 1000)::INT AS seat,
       pick(i, 8, scaled(300000)) AS product_id, pick(i, 9, 10000) AS shop_id,
       CASE WHEN pick(i, 10, 10) < 7 THEN NULL ELSE pick(i, 11, scaled(2000000)) END AS referrer_id,
       CASE WHEN pick(i, 12, 10) < 6 THEN 42 ELSE pick(i, 13, scaled(2000000)) END AS promoter_id,
       DATE '2022-01-01' + (i // scaled(55000))::INT AS sold_on,
       (pick(i, 14, 100000) / 100)::DECIMAL(12, 2) AS amount
FROM (SELECT i, pick(i, 7, scaled(2200000)) AS a FROM range(scaled(20000000)) t(i));

CREATE TABLE login AS
SELECT 'user-' || wide(pick(i, 15, scaled(2500000))) || '@example.org' AS email, pick(i, 16, 3600)::INT AS seconds
FROM range(scaled(5000000)) t(i);

CREATE TABLE auction AS
SELECT i AS id, pick(i, 17, scaled(22000000)) AS sale_id, pick(i, 18, scaled(330000)) AS product_id,
       CASE WHEN i % 20 = 0 THEN NULL ELSE pick(i, 19, scaled(2000000)) END AS seller_id
FROM range(1000) t(i);

CREATE TABLE bid AS
SELECT pick(i, 20, 1200) AS auction_id, i AS placed_at, pick(i, 21, 500)::INT AS raises FROM range(9000) t(i);

CREATE TABLE ticket AS
SELECT pick(i, 22, scaled(2000000)) AS account_id, pick(i, 23, 25)::INT AS region, 'state-' || pick(i, 24, 40) AS state
FROM range(scaled(8000000)) t(i);

CREATE TABLE ticket_state AS
SELECT 'state-' || i AS code, CASE WHEN i % 2 = 0 THEN 'open' ELSE 'closed' END AS family FROM range(40) t(i);

CREATE TABLE price_band AS
SELECT i AS id, (i / 2)::DECIMAL(12, 2) AS low, (i / 2 + 0.75)::DECIMAL(12, 2) AS high FROM range(2000) t(i);

CREATE TABLE follow AS
SELECT DISTINCT pick(i, 25, 1 + pick(i, 26, scaled(100000))) AS src, pick(i, 27, 1 + pick(i, 28, scaled(100000))) AS dst
FROM range(scaled(1000000)) t(i);

CREATE TABLE price_change AS
SELECT product_id, changed_on, max(price) AS price
FROM (SELECT pick(i, 29, scaled(300000)) AS product_id, DATE '2022-01-01' + pick(i, 30, 365)::INT AS changed_on,
             pick(i, 31, 10000)::INT AS price FROM range(scaled(2000000)) t(i))
GROUP BY ALL;
