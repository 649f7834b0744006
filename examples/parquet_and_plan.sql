-- Converts a CSV file to Parquet, joins it to a table in memory, and shows how the join runs.
-- The file goes to the build folder, which git ignores and `mvn clean` removes.
COPY (SELECT * FROM 'examples/data/orders.csv') TO 'tenon-cli/target/orders.parquet';

CREATE TABLE customers AS SELECT * FROM 'examples/data/customers.csv';

CREATE VIEW items_by_country AS
SELECT c.country, sum(o.quantity) AS items
FROM 'tenon-cli/target/orders.parquet' AS o
JOIN customers AS c USING (customer_id)
GROUP BY c.country;

SELECT * FROM items_by_country ORDER BY items DESC;

EXPLAIN ANALYZE SELECT * FROM items_by_country WHERE country = 'Canada';
