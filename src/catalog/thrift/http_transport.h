#pragma once

#include <thrift/transport/TTransport.h>

#include "net/http.h"
#include "site/settings.h"

namespace hivemend {

/// Thrift's messages as HTTP requests, as Hive 4 takes them. Thrift's own HTTP client sends no headers of ours.
class HttpTransport : public apache::thrift::transport::TTransport {
 public:
  HttpTransport(std::unique_ptr<HttpClient> client, std::string url, Strings headers,
                std::shared_ptr<apache::thrift::TConfiguration> limits)
      : TTransport(std::move(limits)), client_(std::move(client)), url_(std::move(url)), headers_(std::move(headers)) {}

  /// Those that say who calls.
  static Result<Strings> HeadersFor(const Settings& site);

  bool isOpen() const override { return true; }
  void open() override {}
  void close() override {}
  void flush() override;
  std::uint32_t read_virt(std::uint8_t* buffer, std::uint32_t size) override;
  void write_virt(const std::uint8_t* bytes, std::uint32_t size) override { outgoing_.append(bytes, bytes + size); }

 private:
  std::unique_ptr<HttpClient> client_;
  std::string url_;
  Strings headers_;
  std::string outgoing_;
  std::string incoming_;
  std::size_t taken_ = 0;
};

/// Hive 3 renamed its settings, and still reads the old names.
inline Strings BothNames(const std::string& key) { return {"metastore." + key, "hive.metastore." + key}; }

}  // namespace hivemend
