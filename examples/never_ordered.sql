-- Rows without a match, asked for in two ways. Both run as anti joins.

-- Customers who have ordered nothing.
SELECT c.name AS customer, c.country
FROM 'examples/data/customers.csv' AS c
LEFT ANTI JOIN 'examples/data/orders.csv' AS o ON o.customer_id = c.customer_id
ORDER BY customer;

-- Products that nobody has ordered since March.
SELECT p.name AS product
FROM 'examples/data/products.csv' AS p
WHERE NOT EXISTS (
    SELECT 1
    FROM 'examples/data/orders.csv' AS o
    WHERE o.product_id = p.product_id AND o.ordered_on >= DATE '2025-03-01')
ORDER BY product;
