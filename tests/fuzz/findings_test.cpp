// Inputs at the edges of each parser. Whatever a fuzzer finds joins them.

#include "fuzz/properties.hpp"

#include <gtest/gtest.h>

namespace texel::test {
namespace {

using namespace std::string_view_literals;

TEST(Findings, Geometry) {
  for (const char* text : {"800x600", "x1^", "16777216x1!", "0.001%", "1@"}) {
    EXPECT_TRUE(check_geometry(text)) << text;
  }
  for (const char* text : {"", "x", "%", "1e999", "nanxnan", "-1", "99999999999x1"}) {
    EXPECT_FALSE(check_geometry(text)) << text;
  }
}

TEST(Findings, Pipeline) {
  for (const char* text : {"", "--blur 1 --edge zero --blur=2", "--convolve '1, 2, 1'"}) {
    EXPECT_TRUE(check_pipeline(text)) << text;
  }
  for (const char* text : {"-", "--", "--=", "--blur", "--blur '", "\\"}) {
    EXPECT_FALSE(check_pipeline(text)) << text;
  }
}

TEST(Findings, NameTemplate) {
  EXPECT_TRUE(check_name_template("./{stem}\n..."));
  for (const std::string_view text : {".{stem}/x\n."sv, "{stem}/x\n"sv, "..\0/x"sv}) {
    EXPECT_FALSE(check_name_template(text)) << text;
  }
}

TEST(Findings, FileList) {
  for (const std::string_view text : {"\xFF\xFE"sv, "\xEF\xBB"sv, "\0\0"sv, "\xFF\xFE\0\0a\0"sv}) {
    EXPECT_TRUE(check_file_list(text)) << text;
  }
  EXPECT_FALSE(check_file_list("\xFF\xFE\0\xD8"sv));
}

} // namespace
} // namespace texel::test
