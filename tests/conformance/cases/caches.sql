-- Cached tables. They are lazy, because the recorder's files hold no rows to cache.

-- tables
CREATE TABLE sales (sale_id BIGINT, shop INT, units INT, note STRING) USING parquet TBLPROPERTIES ('totalSize' = '90 GB');
CREATE TABLE shops (shop INT, town STRING, about STRING) USING parquet TBLPROPERTIES ('totalSize' = '20 MB');
-- case: table
CACHE LAZY TABLE shops;
SELECT s.units, h.shop FROM sales s JOIN shops h ON s.shop = h.shop WHERE h.town = 'Bern';
-- case: shuffled-query
CACHE LAZY TABLE placed AS SELECT /*+ REPARTITION(200, shop) */ shop, units FROM sales;
SELECT * FROM placed p JOIN shops h USING (shop);
-- case: view
CREATE TEMP VIEW totals AS SELECT shop, sum(units) n FROM sales GROUP BY shop;
CACHE LAZY TABLE totals;
SELECT * FROM totals a JOIN totals b ON a.shop = b.shop;
-- case: without-aqe
SET spark.sql.adaptive.enabled = false;
CACHE LAZY TABLE placed AS SELECT /*+ REPARTITION(200, shop) */ shop, units FROM sales;
SELECT p.shop FROM placed p JOIN shops h USING (shop) WHERE units > 1;
-- case: uncached
CACHE LAZY TABLE shops;
UNCACHE TABLE shops;
SELECT * FROM sales JOIN shops USING (shop);
-- case: filtered
CACHE LAZY TABLE bern AS SELECT shop, town FROM shops WHERE town = 'Bern';
SELECT b.town, count(*) FROM sales s JOIN bern b ON s.shop = b.shop GROUP BY 1;
-- case: bucketed
CREATE TABLE tills (shop INT, till INT) USING parquet CLUSTERED BY (shop) INTO 300 BUCKETS TBLPROPERTIES ('totalSize' = '2 GB');
CACHE LAZY TABLE tills;
SELECT till, units FROM tills JOIN sales USING (shop);
-- case: chained
CACHE LAZY TABLE sales;
CACHE LAZY TABLE big AS SELECT shop FROM sales WHERE units > 9;
SELECT town FROM shops WHERE shop IN (SELECT shop FROM big);
