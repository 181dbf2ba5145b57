"""Real Hive, Spark, Trino and Presto on loopback, and recordings of what they read. See docs/lab.md."""
