#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include "catalog/metastore_source.h"
#include "helpers.h"
#include "net/request_gate.h"
#include "net/thrift_record.h"
#include "storage/mount_tables.h"
#include "storage/s3/bucket_site.h"

namespace hivemend {
namespace {

Settings SettingsOf(const std::map<std::string, std::string>& values) {
  Settings settings;
  for (const auto& [key, value] : values) settings.Set({key, value, "a file"});
  return settings;
}

std::string WrittenBack(const std::string& bytes) {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  buffer->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<std::uint32_t>(bytes.size()));
  apache::thrift::protocol::TBinaryProtocol protocol(buffer);
  Record record;
  record.read(&protocol);
  record.write(&protocol);
  return buffer->getBufferAsString();
}

TEST(Record, WritesBackEveryTypeAndUnknownField) {
  const std::string bytes = DecodeHex(
      "0b000100000002ff00"  // Text that is not UTF-8,
      "02006301"
      "030064fe"
      "060065fffe"  // a bool, a byte and a short,
      "080066fffffffe"
      "0a00678000000000000001"  // an int and a long,
      "0400687ff8000000000001"  // a NaN,
      "0d00690f0b00000001"
      "0b000000010000000161"
      "0000000162"        // a map keyed by lists,
      "0e006a0800000000"  // an empty set,
      "0f7fff0c00000001"
      "0200010000"  // and a list of structs.
      "00");
  EXPECT_EQ(WrittenBack(bytes), bytes);
}

TEST(Record, RefusesEndlessNesting) {
  std::string bytes;
  for (int i = 0; i < 1000; ++i) bytes += DecodeHex("0c0001");
  EXPECT_THROW(WrittenBack(bytes + std::string(1001, '\0')), apache::thrift::protocol::TProtocolException);
}

TEST(RequestGate, StopsAskingAServiceThatIsDown) {
  RequestGate gate({.retries = 0});
  int attempts = 0;
  for (int i = 0; i < 100; ++i) {
    const Status status =
        gate.Run([&] -> TryOutcome { return TransientFailure{fmt::format("failure {}", ++attempts)}; });
    ASSERT_FALSE(status);
    EXPECT_EQ(status.error().message, fmt::format("failure {}", std::min(i + 1, 3)));
  }
}

TEST(MetastoreSource, OffersTheSitesPasswordOnlyToTheSitesServerAndAccount) {
  const Access access{SettingsOf({{"javax.jdo.option.ConnectionURL", "jdbc:mysql://db:3306/hive?useSSL=true"},
                                  {"javax.jdo.option.ConnectionUserName", "hive"},
                                  {"javax.jdo.option.ConnectionPassword", "hush"}})};
  EXPECT_EQ(Must(LocateMetastore("", access)).password, "hush");
  EXPECT_EQ(Must(LocateMetastore("", access)).tls, TlsMode::kRequire);
  EXPECT_EQ(Must(LocateMetastore("mysql://DB/copy", access)).password, "hush");
  EXPECT_EQ(Must(LocateMetastore("mysql://hive@other/hive", access)).password, "");
  EXPECT_EQ(Must(LocateMetastore("mysql://reader@db/hive", access)).password, "");
}

TEST(MountTables, FollowTheLongestLinkThenTheFallback) {
  const MountTables mounts(SettingsOf({{"fs.viewfs.mounttable.A.link./data", "hdfs://one/d"},
                                       {"fs.viewfs.mounttable.A.link./data/hot", "s3a://hot"},
                                       {"fs.viewfs.mounttable.A.linkFallback", "hdfs://rest/"},
                                       {"fs.viewfs.mounttable.B.linkFallback", "hdfs://rest"},
                                       {"fs.viewfs.mounttable.B.linkRegex.^/(x)", "hdfs://$1"}}));
  const auto follow = [&](std::string_view text) { return mounts.Follow(Location::Parse(text)).ToString(); };
  EXPECT_EQ(follow("viewfs://A/data/t"), "hdfs://one/d/t");
  EXPECT_EQ(follow("viewfs://A/data/hot/t"), "s3://hot/t");
  EXPECT_EQ(follow("viewfs://A/database/t"), "hdfs://rest/database/t");
  EXPECT_EQ(follow("viewfs://B/x/t"), "viewfs://b/x/t");
}

TEST(BucketSite, TakesRegionAndAddressingFromEachCloudsEndpoint) {
  const Settings site = SettingsOf({{"fs.s3a.endpoint", "s3.eu-west-1.amazonaws.com"},
                                    {"fs.s3a.bucket.near.endpoint", "http://store:9000/"},
                                    {"fs.oss.endpoint", "oss-cn-hangzhou-internal.aliyuncs.com"},
                                    {"fs.cosn.bucket.region", "ap-guangzhou"}});
  const auto described = [&](std::string_view location) {
    const BucketSite found = Must(ConfiguredBucket(site, Location::Parse(location)));
    return fmt::format("{} {} {} {} {}", found.bucket, found.endpoint, found.region, found.tls, found.virtual_hosts);
  };
  EXPECT_EQ(described("s3a://a.b/t"), "a.b s3.eu-west-1.amazonaws.com eu-west-1 true true");
  EXPECT_EQ(described("s3://near/t"), "near store:9000  false false");
  EXPECT_EQ(described("oss://b.oss-cn-hangzhou.aliyuncs.com/t"),
            "b oss-cn-hangzhou-internal.aliyuncs.com cn-hangzhou true true");
  EXPECT_EQ(described("cosn://b-1/t"), "b-1 cos.ap-guangzhou.myqcloud.com ap-guangzhou true true");
}

}  // namespace
}  // namespace hivemend
