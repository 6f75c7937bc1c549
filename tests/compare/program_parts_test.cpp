// The parts of `compare --program` that need no device.

#include "compare/program/binding.hpp"
#include "compare/program/range.hpp"
#include "compare/support.hpp"

#include <random>

namespace texel::test {
namespace {

TEST(Defines, AListIsSweptButACommaInBracketsIsNot) {
  EXPECT_THAT(compare::parse_define("A= 1, (int2)(2, 3),1").values,
              ElementsAre("1", "(int2)(2, 3)"));
  const auto all =
      compare::combinations_of({compare::parse_define("A=1,2"), compare::parse_define("B")});
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(to_string(all[1]), "A=2 B=1");
  for (const char* text : {"", "=1", "1A=2", "A=1,,2", "A=1\n#error"}) {
    EXPECT_THAT([&] { compare::parse_define(text); }, throws_naming<UsageError>("-D")) << text;
  }
  const std::vector<std::string> many(17, "1");
  EXPECT_THAT([&] { compare::combinations_of({{"A", many}, {"B", many}}); },
              throws_naming<UsageError>("more than 256"));
}

TEST(FittedRange, IsTheLargestThatEveryAdmittedGroupDivides) {
  std::mt19937 random(7);
  const auto size_up_to = [&random](int most) {
    return Size{1 + static_cast<int>(random() % most), 1 + static_cast<int>(random() % most)};
  };
  for (int round = 0; round < 200; ++round) {
    const Size image = size_up_to(40);
    compare::FittedRange range(image);
    std::vector<std::pair<Size, bool>> groups;
    const auto suits = [&groups](Size size) {
      return std::ranges::all_of(groups, [size](const auto& entry) {
        const auto [group, is_flat] = entry;
        return is_flat ? size.pixels() % group.pixels() == 0
                       : size.width % group.width == 0 && size.height % group.height == 0;
      });
    };
    for (int count = 0; count < 3; ++count) {
      const auto [group, is_flat] = groups.emplace_back(size_up_to(8), random() % 2 == 0);
      std::int64_t most = 0;
      for (int at = 0; at < image.pixels(); ++at) {
        const Size part{at % image.width + 1, at / image.width + 1};
        most = std::max(most, suits(part) ? part.pixels() : 0);
      }
      ASSERT_EQ(range.admit(group, is_flat), most > 0);
      if (most == 0) {
        groups.pop_back();
      }
      ASSERT_TRUE(suits(range.size()) && (most == 0 || range.size().pixels() == most));
    }
  }
}

TEST(KernelText, FollowsHelpersAndMacrosButNotCommentsOrOtherKernels) {
  const std::vector<std::string> tokens = compare::tokens_of(R"cl(
    #define ROW \
      get_global_id(1)
    #define GROUP(n) __attribute__((reqd_work_group_size(n, 1, 1)))
    #define MAKE(name) __kernel void name(__global int* a) { a[ROW] = 0; }
    const sampler_t smooth = CLK_FILTER_LINEAR;
    int row(void) { return ROW; }
    __kernel GROUP(4) void two(__global int* a) { a[row()] = smooth; }
    MAKE(made)
    __kernel GROUP(4) void one(__global int* a) {
      /* row() */ printf("} row()");
      a[get_global_id( 0 )] = '}';
    })cl");
  const compare::KernelText one = compare::kernel_text(tokens, "one");
  const compare::KernelText two = compare::kernel_text(tokens, "two");
  const compare::KernelText made = compare::kernel_text(tokens, "made");
  EXPECT_TRUE(one.is_flat);
  EXPECT_FALSE(two.is_flat || made.is_flat);
  EXPECT_TRUE(two.words.contains("CLK_FILTER_LINEAR"));
  EXPECT_FALSE(one.words.contains("CLK_FILTER_LINEAR"));
  EXPECT_TRUE(two.place < made.place && made.place < one.place);
}

TEST(KernelText, SurvivesAnyText) {
  constexpr std::array pieces = {"#",  "define ", "k",  "(",  ")",  "{",
                                 "}",  ";",       "=",  "/*", "*/", "//",
                                 "\n", "\\",      "\"", "'",  " ",  "get_global_id"};
  std::mt19937 random(8);
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (std::size_t count = random() % 20; count > 0; --count) {
      text += pieces.at(random() % pieces.size());
    }
    const std::vector<std::string> tokens = compare::tokens_of(text);
    ASSERT_LE(compare::kernel_text(tokens, "k").place, tokens.size()) << text;
  }
}

TEST(Encoding, EveryTypeGivesBackTheLevelsThatItWasGiven) {
  const reference::Picture picture(compare::generated_image({9, 5}).view());
  for (const std::string scalar :
       {"uchar", "char", "ushort", "short", "uint", "int", "ulong", "half", "float", "double"}) {
    for (const char* lanes : {"", "3", "4"}) {
      const compare::Encoding encoding =
          *encoding_behind(*compare::element_named(scalar + lanes), 3);
      EXPECT_EQ(encoding.step, *lanes == '\0' ? 3 : 4);
      const reference::Picture back = decoded(encoded(picture, encoding), {9, 5}, encoding);
      for (std::size_t at = 0; at < 3 * picture.pixels.size(); ++at) {
        ASSERT_NEAR(back.pixels[at / 3][at % 3], picture.pixels[at / 3][at % 3], 1e-3) << scalar;
      }
    }
  }
}

TEST(Binding, KnowsTheImagesSizesFromAFiltersAndChecksValues) {
  using enum workshop::Parameter::Space;
  const auto bound = [](const std::string& name, const std::string& type,
                        const std::map<std::string, std::string>& given = {}) {
    const workshop::Signature kernel{
        "k", {{"out", "uchar", global}, {"a", "uchar", global}, {name, type}}};
    return compare::bind(kernel, {}, {.arguments = given, .channels = 3}, {});
  };
  const auto number = [](const compare::Binding& binding) {
    const auto& argument = std::get<compare::MeasuredArgument>(binding.arguments[2]);
    return std::to_integer<int>(value_of(argument, binding, {10, 7}, {20, 14})[0]);
  };
  EXPECT_EQ(bound("w", "int").source.parameter, 1U);
  for (const auto& [name, expected] : std::map<std::string, int>{
           {"W", 10}, {"img_height", 7}, {"outRows", 14}, {"pitch", 30}, {"channels", 3}}) {
    EXPECT_EQ(number(bound(name, "uint")), expected) << name;
  }
  EXPECT_EQ(number(bound("n", "int", {{"n", "pixels"}})), 70);
  for (const char* name : {"filterWidth", "size", "n"}) {
    EXPECT_THAT([&] { bound(name, "int"); }, throws_naming<UsageError>(name));
  }
  for (const char* text : {"256", "-1", "1.5", "1,2", "many", "", "1/0"}) {
    EXPECT_THAT([&] { (bound("n", "uchar", {{"n", text}})); }, throws_naming<UsageError>("--arg n"))
        << text;
  }
}

} // namespace
} // namespace texel::test
