CREATE TABLE t (a INT, b DECIMAL(2,2)) STORED AS AVRO; SET hivevar:y=0.0;
WITH c (x, y) AS (SELECT /*+ hint */ a, CASE WHEN a > 1 THEN 0.00 ELSE ${y} END FROM t)
INSERT OVERWRITE TABLE t SELECT c.* FROM c JOIN t ON c.x = t.a UNION ALL SELECT b, CAST(a AS INT) FROM t;
FROM (SELECT * FROM t LATERAL VIEW explode(array(1)) v AS e) s INSERT INTO t SELECT a, coalesce(b, .5) WHERE a IN (1);
{% if z %} SELECT sum(a) OVER (ORDER BY b), m['k'].f FROM {{ x }} GROUP BY 1 {% endif %}; -- hivemend:ignore not-checked
