#include "batch/quantity.hpp"

#include <gmock/gmock.h>
#include <texel/error.hpp>

namespace texel::test {
namespace {

TEST(Quantity, ReadsSizesAsPeopleTypeThem) {
  for (const char* text : {"512M", "512m", "512MB", "512 MiB", "0.5G", "512Mi", "536870912"}) {
    EXPECT_EQ(batch::parse_bytes(text), 512U << 20) << text;
  }
  for (const char* text : {"", "M", "0", "-1G", "1X", "nan", "1,5G"}) {
    EXPECT_THROW(batch::parse_bytes(text), UsageError) << text;
  }
}

TEST(Quantity, ReadsPixelCounts) {
  for (const char* text : {"50M", "50 MP", "50mpx", "5e7", "50000000"}) {
    EXPECT_EQ(batch::parse_pixel_count(text), 50'000'000) << text;
  }
  EXPECT_EQ(batch::parse_pixel_count("2^32"), std::int64_t{1} << 32);
  EXPECT_GT(batch::parse_pixel_count("1e300"), std::int64_t{1} << 48);
}

TEST(Quantity, ReadsWidths) {
  EXPECT_THAT(batch::parse_widths("640, 320,640"), testing::ElementsAre(640, 320));
  for (const char* text : {"", "320,", "0", "1.5", "320x200", "1e9"}) {
    EXPECT_THROW(batch::parse_widths(text), UsageError) << text;
  }
}

TEST(Quantity, AFileSizeCountsInThousandsUnlessItSaysOtherwise) {
  for (const char* text : {"200k", "200 KB", "0.2M", "200000"}) {
    EXPECT_EQ(batch::parse_file_size(text), 200'000U) << text;
  }
  EXPECT_EQ(batch::parse_file_size("200KiB"), 204'800U);
  EXPECT_THROW(batch::parse_file_size("0"), UsageError);
}

} // namespace
} // namespace texel::test
