-- Joins over lists, structs and JSON.

-- name: unnest_items
SELECT p.category, count(*), sum(u.item.quantity * p.price)
FROM purchase o, UNNEST(o.items) AS u (item) JOIN product p ON p.id = u.item.product_id
GROUP BY p.category;

-- name: json_key
SELECT a.region, count(*), max(e.id)
FROM event e JOIN account a ON a.id = CAST(e.body ->> '$.user.id' AS BIGINT)
GROUP BY a.region;

-- name: list_membership
SELECT s.id, count(*), max(a.id)
FROM article a JOIN subscription s ON list_contains(a.tags, s.tag)
GROUP BY s.id;
