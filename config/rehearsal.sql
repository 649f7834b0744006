-- Runs once for each build and JDK. The JVM caches the classes that it loads and, from Java 25, the profiles of its loops, so that
-- later commands start sooner. So it has a little of each common kind of query, over enough rows to make those loops warm.
SET threads = 2;
CREATE TABLE items AS
SELECT i AS item_id, 'item number ' || i AS title, 'brand ' || i % 40 AS brand, CAST(i % 50 AS INTEGER) AS weight, i * 0.25e0 AS cost
FROM range(20000) AS numbers (i);
COPY items TO 'items.parquet';
COPY (SELECT i AS shop_id, 'shop ' || i AS shop, 'area ' || i % 5 AS area, DATE '2020-01-01' + CAST(i AS INTEGER) AS opened
      FROM range(50) AS numbers (i)) TO 'shops.csv';
COPY (SELECT i * 7 AS user_id, 'user' || i || '@example.org' AS mail, i % 50 AS shop_id, CAST(i % 9973 - 99 AS DECIMAL(12, 2)) AS credit
      FROM range(60000) AS numbers (i)) TO 'users.parquet';
COPY (SELECT i // 3 AS cart_id, i * 7919 % 20000 AS item_id, nullif(i * 104729 % 60000 * 7, 49) AS user_id, i % 50 AS shop_id,
             DATE '2023-01-01' + CAST(i * 31 % 900 AS INTEGER) AS day, TIMESTAMP '2023-01-01 00:00:00' + INTERVAL (i) SECOND AS paid,
             CAST(i * 15485863 % 9999991 / 100 AS DECIMAL(15, 2)) AS price, CAST(i % 9 / 100 AS DECIMAL(15, 2)) AS rebate,
             CASE WHEN i % 3 = 0 THEN 'card' WHEN i % 7 = 0 THEN 'gift' ELSE 'cash' END AS method
      FROM range(300000) AS numbers (i)) TO 'sales.parquet';
CREATE VIEW sales AS SELECT * FROM 'sales.parquet';
CREATE VIEW users AS SELECT * FROM 'users.parquet';
CREATE VIEW products AS SELECT * FROM 'items.parquet';
CREATE TABLE shops AS SELECT * FROM 'shops.csv';

-- Filters, and aggregates with few groups, none and many.
SELECT method, shop_id % 2, sum(price * (1 - rebate)), avg(price), min(day), max(paid), count(*)
FROM sales WHERE day < DATE '2025-06-01' - INTERVAL '30' DAY GROUP BY 1, 2 ORDER BY 1, 2;
SELECT 100.0 * sum(CASE WHEN method LIKE 'ca%' THEN price ELSE 0 END) / sum(price)
FROM sales WHERE rebate BETWEEN 0.02 AND 0.05 AND day >= CAST('2023-06-01' AS DATE) AND method IN ('card', 'gift');
SELECT cart_id, sum(price) FROM sales GROUP BY cart_id HAVING sum(price) > 200000 ORDER BY 2 DESC LIMIT 5;

-- Stars, chains and cycles.
SELECT area, extract(year FROM day) AS year, sum(price - cost) AS margin
FROM sales s, products p, users u, shops h
WHERE s.item_id = p.item_id AND s.user_id = u.user_id AND u.shop_id = h.shop_id AND title LIKE '%er 1%' AND area <> 'area 1'
GROUP BY area, year ORDER BY area, year DESC;
SELECT u.user_id, mail, credit, shop, day, sum(price) AS spent
FROM users u JOIN sales s USING (user_id) JOIN shops h ON h.shop_id = u.shop_id
WHERE method = 'gift' AND day > DATE '2024-01-01' GROUP BY u.user_id, mail, credit, shop, day ORDER BY spent DESC, day LIMIT 10;
SELECT brand, count(DISTINCT s.user_id) FROM sales s JOIN products p USING (item_id)
JOIN users u ON u.user_id = s.user_id AND u.shop_id = s.shop_id
WHERE (weight < 10 AND method = 'cash') OR (weight > 40 AND brand = 'brand 5') GROUP BY brand ORDER BY 2 DESC, 1 LIMIT 3;
SELECT * FROM sales JOIN users USING (user_id) ORDER BY price DESC LIMIT 3;

-- Outer joins and subqueries.
SELECT carts, count(*) FROM (
  SELECT u.user_id, count(cart_id) AS carts FROM users u LEFT JOIN sales s ON s.user_id = u.user_id AND method NOT LIKE '%i%t%'
  GROUP BY u.user_id) AS counted
GROUP BY carts ORDER BY 2 DESC;
SELECT shop_id, count(*) FROM sales a
WHERE EXISTS (SELECT * FROM sales b WHERE b.cart_id = a.cart_id AND b.item_id <> a.item_id AND b.rebate > 0.06)
  AND NOT EXISTS (SELECT * FROM users u WHERE u.user_id = a.user_id AND credit < 0)
  AND item_id NOT IN (SELECT item_id FROM products WHERE substring(title, 13, 2) IN ('11', '12'))
GROUP BY shop_id ORDER BY 2 DESC LIMIT 3;
SELECT sum(price) / 12 FROM sales s JOIN products p USING (item_id)
WHERE brand = 'brand 7' AND price < (SELECT 0.5 * avg(price) FROM sales WHERE item_id = p.item_id)
  AND user_id IN (SELECT user_id FROM users WHERE credit > (SELECT avg(credit) FROM users));

-- WITH, unions, windows, and text keys.
WITH totals AS (SELECT shop_id, method, sum(price) AS total FROM sales GROUP BY ROLLUP (shop_id, method))
SELECT coalesce(method, 'all'), rank() OVER (PARTITION BY method ORDER BY total) FROM totals WHERE total = (SELECT max(total) FROM totals)
UNION ALL SELECT DISTINCT upper(method), round(0.4) FROM totals;
SELECT max(i.brand), count(*) FROM items i FULL JOIN products p ON p.title = i.title;
EXPLAIN ANALYZE SELECT count(*) FROM shops JOIN users USING (shop_id);
