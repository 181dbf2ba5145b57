namespace cpp hivemend

// Any struct, kept as it came over the wire. Its C++ is net/thrift_record.h, and fields.h names the fields that we use.
struct Record {}
