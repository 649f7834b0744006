-- Runs once after each build. The JVM archives the classes that it loads, so that later commands start sooner.
CREATE TABLE items AS SELECT i AS id, 'item ' || i AS name, DATE '2024-01-01' + CAST(i % 99 AS INTEGER) AS day, i * 0.25 AS price
FROM range(20000) AS numbers (i);
COPY items TO 'items.parquet';
COPY items TO 'items.csv';
SELECT p.day, count(*), sum(c.price), avg(c.price), max(c.name), rank() OVER (ORDER BY p.day)
FROM 'items.parquet' p JOIN 'items.csv' c USING (id) LEFT JOIN items i ON i.name = c.name
WHERE p.name LIKE 'item 1%' AND p.id IN (SELECT id FROM items) AND NOT EXISTS (SELECT 1 FROM items WHERE id = -p.id)
GROUP BY p.day ORDER BY 2 DESC LIMIT 3;
EXPLAIN ANALYZE SELECT 1;
