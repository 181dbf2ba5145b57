#include "catalog/thrift/sasl_transport.h"

#include <array>
#include <utility>

namespace hivemend {
namespace {

using apache::thrift::transport::TTransportException;

constexpr std::size_t kMaxHandshakeMessage = std::size_t{1} << 20;

std::string OrThrow(Result<std::string> result) {
  if (!result) throw TTransportException("Kerberos: " + result.error().message);
  return *std::move(result);
}

}  // namespace

SaslTransport::SaslTransport(std::shared_ptr<TTransport> socket, const std::string& service, const std::string& host)
    : TTransport(socket->getConfiguration()), socket_(std::move(socket)), context_(service, host) {}

void SaslTransport::SendFrame(std::string header, std::string_view payload) {
  for (const int shift : {24, 16, 8, 0}) header += static_cast<char>(payload.size() >> shift);
  header += payload;
  socket_->write(reinterpret_cast<const std::uint8_t*>(header.data()), static_cast<std::uint32_t>(header.size()));
  socket_->flush();
}

std::string SaslTransport::ReceiveFrame(std::size_t max_size) {
  std::array<std::uint8_t, 4> prefix{};
  socket_->readAll(prefix.data(), prefix.size());
  std::uint32_t size = 0;
  for (const std::uint8_t byte : prefix) size = size << 8 | byte;
  if (size > max_size) throw TTransportException(TTransportException::CORRUPTED_DATA, "its answer is not SASL");
  std::string payload(size, '\0');
  socket_->readAll(reinterpret_cast<std::uint8_t*>(payload.data()), size);
  return payload;
}

void SaslTransport::Send(Step step, std::string_view payload) { SendFrame({static_cast<char>(step)}, payload); }

std::string SaslTransport::Receive(Step expected) {
  std::uint8_t step = 0;
  socket_->readAll(&step, 1);
  std::string payload = ReceiveFrame(kMaxHandshakeMessage);
  if (step != std::to_underlying(expected)) throw TTransportException("it refused the Kerberos login: " + payload);
  return payload;
}

void SaslTransport::open() {
  socket_->open();
  std::string token = OrThrow(context_.Step(""));
  Send(Step::kStart, "GSSAPI");
  while (!context_.established()) {
    Send(Step::kOk, token);
    token = OrThrow(context_.Step(Receive(Step::kOk)));
  }
  Send(Step::kOk, token);
  // The server offers its protections as bits, and the strongest is taken.
  const std::string offer = OrThrow(context_.Unwrap(Receive(Step::kOk)));
  for (const Protection each : {Protection::kIntegrity, Protection::kPrivacy}) {
    if (!offer.empty() && (offer[0] & std::to_underlying(each)) != 0) protection_ = each;
  }
  const std::string largest_message(3, protection_ == Protection::kNone ? '\0' : '\xFF');
  Send(Step::kComplete, OrThrow(context_.Wrap(static_cast<char>(protection_) + largest_message, false)));
  Receive(Step::kComplete);
}

void SaslTransport::flush() {
  const std::string message = std::exchange(outgoing_, {});
  SendFrame("", protection_ == Protection::kNone
                    ? message
                    : OrThrow(context_.Wrap(message, protection_ == Protection::kPrivacy)));
}

std::uint32_t SaslTransport::read_virt(std::uint8_t* buffer, std::uint32_t size) {
  while (taken_ == incoming_.size()) {
    incoming_ = ReceiveFrame(static_cast<std::size_t>(getConfiguration()->getMaxFrameSize()));
    if (protection_ != Protection::kNone) incoming_ = OrThrow(context_.Unwrap(incoming_));
    taken_ = 0;
  }
  const std::size_t count = incoming_.copy(reinterpret_cast<char*>(buffer), size, taken_);
  taken_ += count;
  return static_cast<std::uint32_t>(count);
}

}  // namespace hivemend
