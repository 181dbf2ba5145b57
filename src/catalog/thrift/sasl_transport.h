#pragma once

#include <thrift/transport/TTransport.h>

#include <memory>
#include <string>

#include "net/gss_context.h"

namespace hivemend {

/// Thrift's SASL framing with the GSSAPI mechanism of RFC 4752, which Thrift's C++ library lacks. Cyrus SASL is not
/// used because it stops at 16 MiB a protected message, and Hive wraps a whole reply, such as a million names, in one.
class SaslTransport : public apache::thrift::transport::TTransport {
 public:
  SaslTransport(std::shared_ptr<TTransport> socket, const std::string& service, const std::string& host);

  bool isOpen() const override { return socket_->isOpen(); }
  void open() override;
  void close() override { socket_->close(); }
  void flush() override;
  std::uint32_t read_virt(std::uint8_t* buffer, std::uint32_t size) override;
  void write_virt(const std::uint8_t* bytes, std::uint32_t size) override { outgoing_.append(bytes, bytes + size); }

 private:
  enum class Step : std::uint8_t { kStart = 1, kOk = 2, kComplete = 5 };
  enum class Protection : std::uint8_t { kNone = 1, kIntegrity = 2, kPrivacy = 4 };

  void SendFrame(std::string header, std::string_view payload);
  std::string ReceiveFrame(std::size_t max_size);
  void Send(Step step, std::string_view payload);
  std::string Receive(Step expected);

  std::shared_ptr<TTransport> socket_;
  GssContext context_;
  Protection protection_ = Protection::kNone;
  std::string outgoing_;
  std::string incoming_;
  std::size_t taken_ = 0;
};

}  // namespace hivemend
