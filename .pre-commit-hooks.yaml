- id: hivemend-lint
  name: hivemend lint
  description: Lints HiveQL and Spark SQL, with no metastore.
  entry: hivemend preview --no-metastore
  language: system
  files: '(?i)\.(sql|hql|hiveql|q|ddl)$'
- id: hivemend-preview
  name: hivemend preview
  description: Shows what the changed scripts would break in the metastore that hivemend.toml names.
  entry: hivemend preview
  language: system
  files: '(?i)\.(sql|hql|hiveql|q|ddl)$'
  require_serial: true
