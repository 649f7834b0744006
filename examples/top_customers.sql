-- The five customers who spent the most: a join of three CSV files.
-- Run it from the root of the checkout: ./tenon -f examples/top_customers.sql
SELECT c.name AS customer,
       c.country,
       count(*) AS orders,
       sum(o.quantity * CAST(p.price AS DECIMAL(8, 2))) AS spent
FROM 'examples/data/orders.csv' AS o
JOIN 'examples/data/customers.csv' AS c USING (customer_id)
JOIN 'examples/data/products.csv' AS p USING (product_id)
GROUP BY c.name, c.country
ORDER BY spent DESC
LIMIT 5;
