-- The smaller input has one key in all its rows, 10 million at scale 1, so no partitioning can split it.

-- name: one_key_build
SELECT count(*), sum(h.amount), max(h.token), min(s.sold_on)
FROM sale s JOIN (SELECT shop_id // 1000000 AS k, amount, token FROM sale WHERE id % 2 = 0) h ON s.id = h.k;
