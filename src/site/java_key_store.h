#pragma once

#include <map>
#include <vector>

#include "base/result.h"

namespace hivemend {

/// What a JKS or JCEKS file holds, which OpenSSL does not read. Private keys are passed over.
struct JavaKeyStore {
  struct SealedSecret {
    std::string parameters;
    std::string encrypted;
  };

  static bool Is(std::string_view bytes) {
    return bytes.starts_with("\xFE\xED\xFE\xED") || bytes.starts_with("\xCE\xCE\xCE\xCE");
  }
  static Result<JavaKeyStore> Parse(std::string_view bytes);

  /// Fails if the password is wrong.
  static Result<std::string> Unseal(const SealedSecret& secret, const std::string& password);

  std::vector<std::string> certificates;        ///< In DER. They are in the clear.
  std::map<std::string, SealedSecret> secrets;  ///< By alias, in lower case.
};

}  // namespace hivemend
