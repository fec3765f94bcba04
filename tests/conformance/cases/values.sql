-- Casts, arithmetic, hashes and partition ids, on values at the edges of their types.

-- file: edges.csv
id,tiny,small,whole,big,single,wide,cents,huge,flag,text,day,at
1,127,32767,2147483647,9223372036854775807,3.4E38,1.7976931348623157E308,99999999.99,99999999999999999999999999.9999,true,12.7,2026-03-01,2026-03-01 23:59:59.5
2,-128,-32768,-2147483648,-9223372036854775808,-0.0,-0.0,-0.01,-0.0001,false, 42 ,0001-01-01,1969-12-31 23:59:59.999999
3,0,0,0,0,NaN,NaN,0.00,0,true,1e3,1970-01-01,1970-01-01 00:00:00
4,7,300,70000,5000000000,0.1,2.675,2.50,128,false,Zoë ✓ 😀,2024-02-29,2024-02-29T12:00:00+02:00
5,,,,,,,,,,,,
6,-7,-3,-1,-5,1.5E-5,1.0E7,-2.55,-12.8,true,2026-3-5 1:2:3,9999-12-31,2026-12-31
7,1,2,3,4,-2.5,0.001,1.00,3.27680,false,yes,1582-10-15,2001-09-09 01:46:40
8,2,5,9,6,100,123456.789,0.05,1,true,abc%_,2000-01-31,2000-01-31 00:00:00.000001
-- tables
CREATE TABLE e (id INT, tiny TINYINT, small SMALLINT, whole INT, big BIGINT, single FLOAT, wide DOUBLE, cents DECIMAL(10,2), huge DECIMAL(30,4), flag BOOLEAN, text STRING, day DATE, at TIMESTAMP)
  USING csv OPTIONS (path 'edges.csv', header 'true');
-- case: as-read
SELECT * FROM e;
-- case: murmur3-of-each-type
SELECT id, hash(tiny), hash(small), hash(whole), hash(big), hash(single), hash(wide), hash(cents), hash(huge), hash(flag), hash(text), hash(day), hash(at), hash(cast(text AS BINARY)), hash(NULL), hash(array(tiny, id)) FROM e;
-- case: xxhash64-of-each-type
SELECT id, xxhash64(tiny), xxhash64(small), xxhash64(whole), xxhash64(big), xxhash64(single), xxhash64(wide), xxhash64(cents), xxhash64(huge), xxhash64(flag), xxhash64(text), xxhash64(day), xxhash64(at) FROM e;
-- case: partition-of-every-type-together
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(997, tiny, small, whole, big, single, wide, cents, huge, flag, text, day, at) */ * FROM e);
-- case: partition-after-a-join
SET spark.sql.adaptive.enabled = false;
SELECT /*+ MERGE(a) */ a.id, spark_partition_id() FROM e a FULL JOIN e b ON a.wide = b.single AND a.flag <=> b.flag;
-- case: casts-from-text
SELECT id, cast(text AS INT) a, cast(text AS DOUBLE) b, cast(text AS DECIMAL(6,1)) c, cast(text AS BOOLEAN) d, cast(text AS DATE) f, cast(text AS TIMESTAMP) g FROM e;
-- case: casts-from-floats
SELECT id, cast(wide AS INT) a, cast(wide AS SMALLINT) b, cast(wide AS BIGINT) c, cast(wide AS FLOAT) d, cast(single AS DOUBLE) f, cast(wide AS DECIMAL(12,2)) g, cast(single AS DECIMAL(20,10)) h, cast(wide AS BOOLEAN) i FROM e;
-- case: casts-from-exact-numbers
SELECT id, cast(big AS TINYINT) a, cast(big AS FLOAT) b, cast(whole AS DECIMAL(5,1)) c, cast(huge AS INT) d, cast(huge AS DOUBLE) f, cast(cents AS DECIMAL(3,1)) g, cast(cents AS DECIMAL(20,12)) h, cast(small AS TIMESTAMP) i, cast(flag AS DECIMAL(3,1)) j FROM e;
-- case: casts-from-dates
SELECT id, cast(at AS DATE) a, cast(at AS BIGINT) b, cast(at AS DOUBLE) c, cast(day AS TIMESTAMP) d, cast(day AS INT) f, cast(at AS SMALLINT) g FROM e;
-- case: integer-arithmetic
SELECT id, tiny + tiny, whole * whole, big - 1, -big, abs(whole), big div -1, whole % -3, pmod(whole, -3), pmod(tiny, 5), small / tiny FROM e;
-- case: decimal-arithmetic
SELECT id, cents + huge, cents * huge, huge * huge, huge / cents, cents / whole, cents % 0.3, pmod(cents, 2), huge div 7, cents - tiny, cents * 1.5 FROM e;
-- case: float-arithmetic
SELECT id, single + single, single * tiny, wide / 3, wide % 2, pmod(wide, 2), single + cents, text + 1 FROM e;
-- case: rounding
SELECT id, round(wide, 2), round(single), round(cents, 1), round(cents, -1), round(small, -2), round(huge, 9) FROM e WHERE id > 1;
-- case: text-functions
SELECT id, upper(text), length(text), substring(text, 2, 3), substr(text, -2), substring(text, -9, 6), trim(text), concat(text, id), text LIKE '%\\%\\_', text LIKE '_2%', contains(text, 'o') FROM e;
-- case: date-functions
SELECT id, year(day), quarter(day), month(at), day(day), datediff(at, day), date_add(day, tiny), date_sub('2026-03-01', id), greatest(day, at), least(tiny, cents) FROM e WHERE id <> 6 AND id <> 2;
-- case: literals
SELECT 1Y, -2S, 3L, 4.5F, 6D, 7BD, 1e3, .5, -2147483648, 12345678901234567890, 0.00000001, 'it''s', 'a\tb\u00e9\\', "x" 'y';
-- case: three-valued-logic
SELECT id, flag AND NULL, flag OR NULL, NOT flag, tiny IN (7, NULL), tiny NOT IN (1,2,3,4,5,6,7,8,9,10,11), flag IS TRUE, tiny <=> NULL, wide = single, tiny > 2.5 FROM e;
-- case: aggregates
SELECT flag, count(*), count(text, day), sum(tiny), sum(big), sum(cents), sum(huge), avg(cents), avg(huge), avg(small), min(text), max(wide), min(at), sum(DISTINCT id % 2) FROM e GROUP BY flag;
-- case: float-groups
SELECT wide * 0, count(*) FROM e GROUP BY 1;
-- case: order-with-nulls
SELECT id FROM e ORDER BY flag DESC NULLS FIRST, single NULLS LAST;
-- case: sequences
SELECT id, explode(sequence(tiny % 3, 2)) AS n, sequence(5, 1, -2) AS s, array(text, NULL) AS a FROM e;
-- case: nested-loop-keeps-the-broadcast-side
SELECT /*+ BROADCAST(a) */ a.id, b.id FROM e a LEFT JOIN e b ON a.tiny > b.small + 1;
-- case: nested-loop-semi-on-the-broadcast-side
SELECT /*+ BROADCAST(a) */ a.id FROM e a LEFT SEMI JOIN e b ON a.tiny > b.id;
-- case: bloom-filter
SET spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold = 1;
SET spark.sql.autoBroadcastJoinThreshold = -1;
SELECT a.id FROM e a JOIN e b ON a.id = b.tiny AND a.flag = b.flag WHERE b.small > 1;
-- case: reused-exchange
SET spark.sql.adaptive.enabled = false;
SELECT /*+ MERGE(a) */ a.id, b.id FROM e a JOIN e b USING (flag);
