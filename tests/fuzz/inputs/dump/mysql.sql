/*!40101 SET NAMES utf8 */;
USE `hive`;
LOCK TABLES `DBS` WRITE;
-- MySQL dump 10.13

CREATE TABLE `BUCKETING_COLS` (
  `SD_ID` bigint,
  `BUCKET_COL_NAME` text,
  `INTEGER_IDX` bigint
);

CREATE TABLE `CDS` (
  `CD_ID` bigint
);
INSERT INTO `CDS` VALUES
(3),
(10),
(12),
(16),
(18),
(20);

CREATE TABLE `COLUMNS_V2` (
  `CD_ID` bigint,
  `COMMENT` text,
  `COLUMN_NAME` text,
  `TYPE_NAME` text,
  `INTEGER_IDX` bigint
);
INSERT INTO `COLUMNS_V2` VALUES
(3,NULL,'order_id','string',0),
(3,NULL,'pay_amount','decimal(18,2)',1),
(3,NULL,'user_id','string',2),
(10,NULL,'order_id','string',0),
(10,NULL,'user_id','string',1),
(10,NULL,'pay_amount','decimal(18,2)',2),
(10,NULL,'coupon','string',3),
(12,NULL,'order_id','string',0),
(12,NULL,'user_id','string',1),
(12,NULL,'pay_amount','decimal(18,2)',2),
(16,NULL,'order_id','string',0),
(16,NULL,'discount','decimal(2,2)',1),
(16,NULL,'qty','int',2),
(18,NULL,'order_id','string',0),
(18,NULL,'user_id','string',1),
(18,NULL,'pay_amount','decimal(18,2)',2),
(20,NULL,'id','int',0),
(20,NULL,'batch','string',1);

CREATE TABLE `DBS` (
  `DB_ID` bigint,
  `DESC` varchar(40) CHARACTER SET latin1 DEFAULT NULL,
  `DB_LOCATION_URI` text,
  `NAME` text
);
INSERT INTO `DBS` VALUES
(1,_binary 'a\'\0b','hdfs://nameservice1/user/hive/warehouse','default'),
(4,0x6162,'hdfs://nameservice1/user/hive/warehouse/dwd.db','dwd'),
(21,NULL,'hdfs://nameservice1/user/hive/warehouse/ads.db','ads');

CREATE TABLE `PARTITIONS` (
  `PART_ID` bigint,
  `PART_NAME` text,
  `SD_ID` bigint,
  `TBL_ID` bigint
);
INSERT INTO `PARTITIONS` VALUES
(5,'dt=2024-05-20',6,2),
(7,'dt=2024-05-21',8,2),
(11,'dt=2024-05-20',12,9),
(13,'dt=2024-05-21',14,9);

CREATE TABLE `PARTITION_KEYS` (
  `TBL_ID` bigint,
  `PKEY_NAME` text,
  `PKEY_TYPE` text,
  `INTEGER_IDX` bigint
);
INSERT INTO `PARTITION_KEYS` VALUES
(2,'dt','string',0),
(9,'dt','string',0);

CREATE TABLE `PARTITION_PARAMS` (
  `PART_ID` bigint,
  `PARAM_KEY` text,
  `PARAM_VALUE` text
);

CREATE TABLE `SDS` (
  `SD_ID` bigint,
  `CD_ID` bigint,
  `INPUT_FORMAT` text,
  `LOCATION` text,
  `NUM_BUCKETS` bigint,
  `SERDE_ID` bigint
);
INSERT INTO `SDS` VALUES
(3,3,'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_detail',-1,3),
(6,3,'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_detail/dt=2024-05-20',-1,6),
(8,3,'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_detail/dt=2024-05-21',-1,8),
(10,10,'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_coupon',-1,10),
(12,12,'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_coupon/dt=2024-05-20',-1,12),
(14,10,'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_coupon/dt=2024-05-21',-1,14),
(16,16,'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_discount',-1,16),
(18,18,'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat','hdfs://nameservice1/user/hive/warehouse/dwd.db/order_archive',-1,18),
(20,20,'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat','hdfs://nameservice1/user/hive/warehouse/ads.db/daily_batch',-1,20);

CREATE TABLE `SERDES` (
  `SERDE_ID` bigint,
  `SLIB` text
);
INSERT INTO `SERDES` VALUES
(3,'org.apache.hadoop.hive.ql.io.orc.OrcSerde'),
(6,'org.apache.hadoop.hive.ql.io.orc.OrcSerde'),
(8,'org.apache.hadoop.hive.ql.io.orc.OrcSerde'),
(10,'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'),
(12,'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'),
(14,'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'),
(16,'org.apache.hadoop.hive.ql.io.orc.OrcSerde'),
(18,'org.apache.hadoop.hive.ql.io.orc.OrcSerde'),
(20,'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe');

CREATE TABLE `SERDE_PARAMS` (
  `SERDE_ID` bigint,
  `PARAM_KEY` text,
  `PARAM_VALUE` text
);
INSERT INTO `SERDE_PARAMS` VALUES
(3,'serialization.format','1'),
(6,'serialization.format','1'),
(8,'serialization.format','1'),
(10,'serialization.format','1'),
(12,'serialization.format','1'),
(14,'serialization.format','1'),
(16,'serialization.format','1'),
(18,'serialization.format','1'),
(20,'serialization.format','1'),
(20,'path','hdfs://nameservice1/user/hive/warehouse/ads.db/daily_batch_tmp');

CREATE TABLE `TABLE_PARAMS` (
  `TBL_ID` bigint,
  `PARAM_KEY` text,
  `PARAM_VALUE` text
);
INSERT INTO `TABLE_PARAMS` VALUES
(19,'spark.sql.create.version','3.5.5'),
(19,'spark.sql.sources.provider','parquet'),
(19,'spark.sql.sources.schema','{"type":"struct","fields":[{"name":"id","type":"integer","nullable":true,"metadata":{}},{"name":"batch","type":"string","nullable":true,"metadata":{}}]}');

CREATE TABLE `TAB_COL_STATS` (
  `TBL_ID` bigint,
  `COLUMN_NAME` text,
  `COLUMN_TYPE` text,
  `LONG_LOW_VALUE` text,
  `LONG_HIGH_VALUE` text,
  `DOUBLE_LOW_VALUE` text,
  `DOUBLE_HIGH_VALUE` text,
  `BIG_DECIMAL_LOW_VALUE` text,
  `BIG_DECIMAL_HIGH_VALUE` text,
  `AVG_COL_LEN` text,
  `MAX_COL_LEN` text
);

CREATE TABLE `TBLS` (
  `TBL_ID` bigint,
  `DB_ID` bigint,
  `SD_ID` bigint,
  `TBL_NAME` text,
  `TBL_TYPE` text,
  `VIEW_EXPANDED_TEXT` text
);
INSERT INTO `TBLS` VALUES
(2,4,3,'order_detail','MANAGED_TABLE',NULL),
(9,4,10,'order_coupon','MANAGED_TABLE',NULL),
(15,4,16,'order_discount','MANAGED_TABLE',NULL),
(17,4,18,'order_archive','MANAGED_TABLE',NULL),
(19,21,20,'daily_batch','MANAGED_TABLE',NULL);

CREATE TABLE `VERSION` (
  `VER_ID` bigint,
  `SCHEMA_VERSION` text
);
INSERT INTO `VERSION` VALUES
(1,'2.3.0');

-- Dump completed
