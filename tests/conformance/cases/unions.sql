-- Unions whose inputs are partitioned alike, and other places where Spark 4 differs.

-- tables
CREATE TABLE spring (sku BIGINT, shop INT, units INT) USING parquet CLUSTERED BY (sku) INTO 256 BUCKETS TBLPROPERTIES ('totalSize' = '30 GB');
CREATE TABLE autumn (sku BIGINT, shop INT, units INT) USING parquet CLUSTERED BY (sku) INTO 256 BUCKETS TBLPROPERTIES ('totalSize' = '40 GB');
CREATE TABLE stock (sku BIGINT, shop INT, shelf STRING) USING parquet TBLPROPERTIES ('totalSize' = '9 GB');
-- case: buckets-joined
SELECT * FROM (SELECT * FROM spring UNION ALL SELECT * FROM autumn) u JOIN stock USING (sku);
-- case: buckets-grouped
SELECT sku, sum(units) FROM (SELECT * FROM spring UNION ALL SELECT * FROM autumn) GROUP BY sku;
-- case: buckets-renamed
SELECT sku, sum(n) FROM (SELECT sku, units AS n FROM spring UNION ALL SELECT sku, units FROM autumn) GROUP BY sku;
-- case: totals-joined
SELECT * FROM (SELECT sku, sum(units) n FROM spring GROUP BY sku UNION ALL SELECT sku, sum(units) FROM autumn GROUP BY sku) u JOIN stock USING (sku);
-- case: shuffled-joined
SELECT * FROM (SELECT shop, sum(units) n FROM spring GROUP BY shop UNION ALL SELECT shop, sum(units) FROM autumn GROUP BY shop) u JOIN stock USING (shop);
-- case: shuffled-compiled
SET spark.sql.adaptive.enabled = false;
SELECT shop, max(n) FROM (SELECT shop, sum(units) n FROM spring GROUP BY shop UNION ALL SELECT shop, sum(units) FROM autumn GROUP BY shop) GROUP BY shop;
-- case: joins-compiled
SET spark.sql.adaptive.enabled = false;
SELECT shelf FROM spring JOIN stock USING (shop) UNION ALL SELECT shelf FROM stock WHERE shop = 1;
-- case: sum-of-column-counts
SELECT shop, sum(n) FROM (SELECT shop, sku, count(units) n FROM spring GROUP BY 1, 2) GROUP BY shop;
-- case: total-of-counts
SELECT sum(n) FROM (SELECT shop, count(*) n FROM spring GROUP BY 1);
-- case: sum-of-counts-and-more
SELECT shop, sum(n), max(n) FROM (SELECT shop, units, count(*) n FROM spring GROUP BY 1, 2) GROUP BY shop;
-- case: sum-of-counts
SELECT shop % 2, sum(n) + 1 FROM (SELECT shop, units, count(*) n FROM spring GROUP BY 1, 2) GROUP BY shop % 2;
-- case: renamed-window-key
SELECT * FROM (SELECT shop AS s, rank() OVER (PARTITION BY shop ORDER BY units) r FROM spring) x JOIN stock ON s = stock.shop;
-- case: totals-side-by-side
SELECT * FROM (SELECT sum(units) FROM spring) CROSS JOIN (SELECT max(shop) FROM spring);
-- case: filtered-totals
SELECT (SELECT sum(units) FROM spring WHERE shop = 1), (SELECT max(units) FROM spring WHERE shop = 2);
-- case: constant-window-key
SELECT sku, row_number() OVER (PARTITION BY 1 ORDER BY units) FROM spring;
-- case: not-in-without-nulls
SELECT * FROM range(100000000) a WHERE id NOT IN (SELECT id FROM range(90000000));
