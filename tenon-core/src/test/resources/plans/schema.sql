CREATE TABLE shop AS SELECT range AS h_id, range % 10 AS city FROM range(50)

CREATE TABLE product AS
SELECT range AS p_id, range % 100 AS brand, CAST(range AS VARCHAR) AS code FROM range(1000)

CREATE TABLE sale AS
SELECT range AS s_id, range * 7 % 1000 AS s_product, range * 11 % 50 AS s_shop, range % 97 AS amount,
       CASE WHEN range % 3 = 0 THEN range % 50 END AS referrer
FROM range(12000)

CREATE TABLE review AS SELECT range * 13 % 1000 AS r_product, range % 5 AS stars FROM range(5000)
