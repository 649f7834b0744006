SHOW SCHEMAS
SHOW TABLES FROM shop
SHOW CREATE TABLE every_type
SHOW CREATE TABLE shop.visit
SHOW CREATE TABLE shop.site
SHOW STATISTICS FOR every_type
SELECT * FROM every_type ORDER BY id
SELECT * FROM shop.visit ORDER BY site, day, cost
SELECT * FROM shop.spending ORDER BY name
SELECT count(*) FROM shop.visit PARTITION (early) WHERE site = 'site 3'
SELECT /*+ USE_NL(v) */ site, day, cost FROM range(0, 1100, 7) JOIN shop.visit v ON cost = range ORDER BY 1, 2, 3
SELECT /*+ USE_NL(v) */ count(*), sum(cost) FROM range(0, 500, 3) JOIN shop.visit v ON day = range
SELECT /*+ USE_NL(e) */ id FROM range(50) JOIN every_type e ON name = 'name ' || range ORDER BY id
INSERT INTO shop.visit SELECT site, day, cost + 1 FROM shop.visit; UPDATE shop.site SET tier = 3; SELECT * FROM shop.spending ORDER BY name
