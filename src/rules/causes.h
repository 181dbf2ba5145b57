#pragma once

// The values of Finding::cause that a planner tells apart. They are part of a finding's id, so they never change.
namespace hivemend::cause {

// Of column-index-broken.
inline constexpr const char* kTableColumns = "the table's columns";
inline constexpr const char* kPartitionKeys = "the partition keys";
inline constexpr const char* kPartitionColumns = "a partition's columns";

// Of columns-property-conflict.
inline constexpr const char* kTableParameter = "table";
inline constexpr const char* kSerdeParameter = "serde";

}  // namespace hivemend::cause
