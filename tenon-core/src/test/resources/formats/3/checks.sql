SHOW CREATE TABLE purchase
SELECT * FROM purchase ORDER BY id
SELECT doubled(id) FROM after(10)
INSERT INTO purchase BY NAME SELECT NULL AS body; SELECT * FROM purchase ORDER BY id
