-- Uses every part of format 1. The database beside it was made from this script, and neither may change.
CREATE TABLE every_type (
  id BIGINT PRIMARY KEY, flag BOOLEAN DEFAULT true, tiny TINYINT, price DECIMAL(12, 2) DEFAULT 9.99 COMMENT 'in € or ''$''',
  wide DECIMAL(30, 4) DEFAULT -12345678901234567890.5, huge HUGEINT DEFAULT 7, single FLOAT DEFAULT 0.1, ratio DOUBLE DEFAULT 'NaN',
  name VARCHAR DEFAULT 'né', bytes BLOB DEFAULT '\x00\xFF', day DATE DEFAULT '1999-12-31', clock TIME, moment TIMESTAMP,
  instant TIMESTAMPTZ DEFAULT '2024-01-01 00:00:00+00', span INTERVAL DEFAULT '1 month 2 days',
  UNIQUE INDEX by_name (name)
) COMMENT 'one of each';
INSERT INTO every_type
SELECT range, range % 2 = 0, range % 100, range * 1.25, range * 100000000000000000000.0001, range * 100000000000000000000,
  range / 4, range / 8, 'name ' || range, CAST('b' || range % 3 AS BLOB), DATE '2020-01-01' + CAST(range AS INTEGER),
  TIME '10:00:00' + range * INTERVAL 1 SECOND, TIMESTAMP '2020-01-01' + range * INTERVAL 1 HOUR,
  TIMESTAMPTZ '2020-01-01 00:00:00+00' + range * INTERVAL 1 MINUTE, range * INTERVAL 1 DAY
FROM range(1, 40);
INSERT INTO every_type (id) VALUES (0);
ALTER TABLE every_type ADD COLUMN added INT DEFAULT 5;
ANALYZE TABLE every_type;

CREATE SCHEMA shop;
CREATE TABLE shop.visit (site VARCHAR, day INT, cost INT, INDEX by_cost (cost)) DUPLICATE KEY(day)
PARTITION BY RANGE(day) (PARTITION early VALUES LESS THAN (10), PARTITION gone VALUES LESS THAN (20), PARTITION late VALUES LESS THAN (MAXVALUE))
DISTRIBUTED BY HASH(site) BUCKETS 2 PROPERTIES ("colocate_with" = "sites");
INSERT INTO shop.visit SELECT 'site ' || range % 5, nullif(range // 20, 3), range % 700 FROM range(6000);
ALTER TABLE shop.visit DROP PARTITION gone;
INSERT INTO shop.visit VALUES ('site 1', 400, 1000);
INSERT INTO shop.visit VALUES ('site 1', 401, 1001);
DELETE FROM shop.visit WHERE day = 400;
CREATE TABLE shop.site (name VARCHAR, tier INT)
PARTITION BY LIST(tier) (PARTITION top VALUES IN (1, 2), PARTITION rest VALUES IN (3, NULL))
DISTRIBUTED BY HASH(name) BUCKETS 2 PROPERTIES ("colocate_with" = "sites")
AS SELECT 'site ' || range, nullif(range % 4, 0) FROM range(6);
USE shop;
CREATE VIEW spending AS SELECT name, tier, sum(cost) AS cost FROM site JOIN visit ON visit.site = name GROUP BY ALL;
