-- Uses what format 3 adds. The database beside it was made from this script, and neither may change.
CREATE SEQUENCE ticket START WITH 10 INCREMENT BY 5;
CREATE TABLE purchase (
  id BIGINT DEFAULT nextval('ticket'), items STRUCT(sku VARCHAR, sizes INT[])[] DEFAULT [{'sku': 'none', 'sizes': [1, NULL]}],
  labels MAP(VARCHAR, DECIMAL(8, 2)) DEFAULT MAP {'tax': 0.5}, body JSON DEFAULT '{"a": 1}', due DATE DEFAULT 'infinity'
);
INSERT INTO purchase (items, labels, body, due) VALUES
  ([{'sku': 'nut', 'sizes': []}, NULL], MAP {}, '[null]', '-infinity'), (NULL, MAP {'fee': NULL}, NULL, '2024-02-29');
CREATE MACRO doubled(n, times := 2) AS n * times;
CREATE MACRO after(first) AS TABLE SELECT id FROM purchase WHERE id > first;
