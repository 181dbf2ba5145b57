#pragma once

#include "sql/host/string_methods.h"

namespace hivemend {

/// Knows which calls of Python and Scala run SQL, and in which system.
class SqlCalls {
 public:
  SqlCalls(std::string_view program, HostFindings& found);

  /// Tells whether the call was one of those. `receiver` is the text before the method's dot.
  bool Take(const std::string& receiver, const std::string& method, const CallArguments& arguments, TextRange at);

 private:
  void Run(SqlClient client, const HostString& sql, TextRange at, EmbeddedSql run = {});
  bool TakeOperator(const std::string& name, const CallArguments& arguments, TextRange at);

  HostFindings& found_;
  bool uses_spark_;
  bool uses_hive_driver_;
  Strings temporary_views_;
};

}  // namespace hivemend
