--
-- PostgreSQL database dump
--
SET standard_conforming_strings = on;
CREATE FUNCTION f() RETURNS int AS $x$ select 1; $x$;
CREATE TABLE public."BUCKETING_COLS" ( "SD_ID" bigint, "BUCKET_COL_NAME" text, "INTEGER_IDX" bigint );
COPY public."BUCKETING_COLS" ("SD_ID", "BUCKET_COL_NAME", "INTEGER_IDX") FROM stdin;
\.
CREATE TABLE public."CDS" ( "CD_ID" bigint );
COPY public."CDS" ("CD_ID") FROM stdin;
3
10
\.
CREATE TABLE public."COLUMNS_V2" ( "CD_ID" bigint, "COMMENT" text, "COLUMN_NAME" text, "TYPE_NAME" text, "INTEGER_IDX" bigint );
COPY public."COLUMNS_V2" ("CD_ID", "COMMENT", "COLUMN_NAME", "TYPE_NAME", "INTEGER_IDX") FROM stdin;
3	\N	order_id	string	0
3	\N	pay_amount	decimal(18,2)	1
\.
CREATE TABLE public."DBS" ( "DB_ID" bigint, "DESC" text, "DB_LOCATION_URI" text, "NAME" text );
COPY public."DBS" ("DB_ID", "DESC", "DB_LOCATION_URI", "NAME") FROM stdin;
1	\N	hdfs://nameservice1/user/hive/warehouse	default
4	\N	hdfs://nameservice1/user/hive/warehouse/dwd.db	dwd
\.
CREATE TABLE public."PARTITIONS" ( "PART_ID" bigint, "PART_NAME" text, "SD_ID" bigint, "TBL_ID" bigint );
COPY public."PARTITIONS" ("PART_ID", "PART_NAME", "SD_ID", "TBL_ID") FROM stdin;
5	dt=2024-05-20	6	2
7	dt=2024-05-21	8	2
\.
CREATE TABLE public."PARTITION_KEYS" ( "TBL_ID" bigint, "PKEY_NAME" text, "PKEY_TYPE" text, "INTEGER_IDX" bigint );
COPY public."PARTITION_KEYS" ("TBL_ID", "PKEY_NAME", "PKEY_TYPE", "INTEGER_IDX") FROM stdin;
2	dt	string	0
9	dt	string	0
\.
CREATE TABLE public."PARTITION_PARAMS" ( "PART_ID" bigint, "PARAM_KEY" text, "PARAM_VALUE" text );
COPY public."PARTITION_PARAMS" ("PART_ID", "PARAM_KEY", "PARAM_VALUE") FROM stdin;
\.
CREATE TABLE public."SDS" ( "SD_ID" bigint, "CD_ID" bigint, "INPUT_FORMAT" text, "LOCATION" text, "NUM_BUCKETS" bigint, "SERDE_ID" bigint );
COPY public."SDS" ("SD_ID", "CD_ID", "INPUT_FORMAT", "LOCATION", "NUM_BUCKETS", "SERDE_ID") FROM stdin;
3	3	org.apache.hadoop.hive.ql.io.orc.OrcInputFormat	hdfs://nameservice1/user/hive/warehouse/dwd.db/order_detail	-1	3
6	3	org.apache.hadoop.hive.ql.io.orc.OrcInputFormat	hdfs://nameservice1/user/hive/warehouse/dwd.db/order_detail/dt=2024-05-20	-1	6
\.
CREATE TABLE public."SERDES" ( "SERDE_ID" bigint, "SLIB" text );
COPY public."SERDES" ("SERDE_ID", "SLIB") FROM stdin;
3	org.apache.hadoop.hive.ql.io.orc.OrcSerde
6	org.apache.hadoop.hive.ql.io.orc.OrcSerde
\.
CREATE TABLE public."SERDE_PARAMS" ( "SERDE_ID" bigint, "PARAM_KEY" text, "PARAM_VALUE" text );
COPY public."SERDE_PARAMS" ("SERDE_ID", "PARAM_KEY", "PARAM_VALUE") FROM stdin;
3	serialization.format	1
6	serialization.format	1
\.
CREATE TABLE public."TABLE_PARAMS" ( "TBL_ID" bigint, "PARAM_KEY" text, "PARAM_VALUE" text );
COPY public."TABLE_PARAMS" ("TBL_ID", "PARAM_KEY", "PARAM_VALUE") FROM stdin;
19	spark.sql.create.version	3.5.5
19	spark.sql.sources.provider	parquet
\.
CREATE TABLE public."TAB_COL_STATS" ( "TBL_ID" bigint, "COLUMN_NAME" text, "COLUMN_TYPE" text, "LONG_LOW_VALUE" text, "LONG_HIGH_VALUE" text, "DOUBLE_LOW_VALUE" text, "DOUBLE_HIGH_VALUE" text, "BIG_DECIMAL_LOW_VALUE" text, "BIG_DECIMAL_HIGH_VALUE" text, "AVG_COL_LEN" text, "MAX_COL_LEN" text );
COPY public."TAB_COL_STATS" ("TBL_ID", "COLUMN_NAME", "COLUMN_TYPE", "LONG_LOW_VALUE", "LONG_HIGH_VALUE", "DOUBLE_LOW_VALUE", "DOUBLE_HIGH_VALUE", "BIG_DECIMAL_LOW_VALUE", "BIG_DECIMAL_HIGH_VALUE", "AVG_COL_LEN", "MAX_COL_LEN") FROM stdin;
\.
CREATE TABLE public."TBLS" ( "TBL_ID" bigint, "DB_ID" bigint, "SD_ID" bigint, "TBL_NAME" text, "TBL_TYPE" text, "VIEW_EXPANDED_TEXT" text );
COPY public."TBLS" ("TBL_ID", "DB_ID", "SD_ID", "TBL_NAME", "TBL_TYPE", "VIEW_EXPANDED_TEXT") FROM stdin;
2	4	3	order_detail	MANAGED_TABLE	\N
9	4	10	order_coupon	MANAGED_TABLE	\N
\.
CREATE TABLE public."VERSION" ( "VER_ID" bigint, "SCHEMA_VERSION" text );
COPY public."VERSION" ("VER_ID", "SCHEMA_VERSION") FROM stdin;
1	2.3.0
\.
INSERT INTO public."DBS" ("DB_ID", "DESC", "DB_LOCATION_URI", "NAME") VALUES (9, E'a\\n''b', 'file:/x', 'x'::text);
--
-- PostgreSQL database dump complete
--
