#include "core/text.hpp"
#include "learn/gaps.hpp"
#include "learn/page.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

// That each model answer passes is shown in lessons_test.cpp, which runs every check.

namespace texel::learn {
namespace {

using testing::HasSubstr;

/// A slip that students make, as a change to the model answer.
struct WrongAnswer {
  std::string_view kernel;
  std::string_view right;
  std::string_view wrong;
  std::string_view failed_case; ///< Part of the name of a check that it must fail.
};

constexpr auto wrong_answers = std::to_array<WrongAnswer>({
    {"blur_buffer", "0, height - 1);", "0, height - 2);", "at the edges"},
    {"blur_image", "(int2)(x + dx, y + dy)", "(int2)(x + dx, y)", "inside"},
    {"blur_border", "max(y - RADIUS, 0)", "max(y - RADIUS, 1)", "at the edges"},
    {"sample", "sampler, place)", "sampler, place.yx)", "REPEAT LINEAR in normalised"},
    {"mirror_by_hand", "convert_int2(floor(place))", "convert_int2(place)", "before the left"},
    {"linear_by_hand", "place - 0.5f", "place", "inside"},
    {"write_one", "convert_uchar4_sat_rte", "convert_uchar4_sat", "rounds (0.45"},
    {"mix_vector", "grey), pixel.w)", "grey), 255.0f)", "alpha"},
    {"to_planes", "planes[2 * plane + i] = source[i].z", "planes[2 * plane + i] = source[i].y",
     "planes"},
    {"invert_integers", "(uint4)(255 - levels.xyz, levels.w)", "255 - levels", "alpha"},
    {"invert", "colour.xyz, colour.w", "colour.xyz, 1.0f", "from (24, 16)"},
    {"identify", "get_global_offset(0)", "100 * (get_global_offset(0) / 100)", "offset of 7"},
    {"scale_right", "+ 0.5f) * step", "+ 0.5f)", "step of 0.25"},
    {"zoom_inverse", "(convert_float2(to) + 0.5f) / factor", "convert_float2(to) / factor", "1.67"},
    {"resample", "(x + 0.5f - place.x) / widening", "x + 0.5f - place.x", "280x280"},
    {"weight_matrix", "max(step, 1.0f)", "step", "7 pixels to 18"},
    {"paint_groups", "get_group_id(1) * get_num_groups(0)", "get_group_id(1) * 4", "16x2"},
    {"blur_local", "row < tile_height", "row < tile_height - 1", "8x4"},
    {"brighten", "x < width && y < height", "y < height", "19x8"},
    {"smear", "clamp(x + dx, 0, width - 1)", "(x + dx + width) % width", "radius 8"},
    {"subtract", "get_global_id(1) * get_global_size(0) + get_global_id(0)", "get_global_id(0)",
     "21x5"},
    {"smear_down", "row <= y + 2 * radius", "row <= y + 2", "radius 3"},
    {"count_shared", "atomic_inc(&histogram[pixels[get_global_id(0)]])",
     "++histogram[pixels[get_global_id(0)]] /* atomic_inc */", "atomic"},
    {"tree_sum", "if (i < stride)", "if (i < stride - 1)", "two groups"},
    {"scan_hillis_steele", "barrier(CLK_LOCAL_MEM_FENCE); // All", "// All", "barrier"},
    {"compact", "if (marks[i]) {", "{", "nothing else"},
});

class Exercises : public testing::TestWithParam<std::size_t> {
protected:
  const Lesson& lesson = lessons()[GetParam()];
};

// Exercises are marked apart, so one file can hold a wrong answer to each, and compiles once.
TEST_P(Exercises, EachFailsAWrongAnswerAndNamesTheCase) {
  std::string text = model_kernels(lesson);
  std::vector<WrongAnswer> given;
  for (const Exercise& exercise : lesson.exercises) {
    const auto* answer = std::ranges::find(wrong_answers, exercise.kernel, &WrongAnswer::kernel);
    ASSERT_NE(answer, wrong_answers.end()) << exercise.kernel;
    ASSERT_THAT(text, HasSubstr(answer->right));
    text = replaced(text, answer->right, answer->wrong);
    given.push_back(*answer);
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Results results = run_exercise(lesson.exercises[i], {find_device(), "mine.cl", text, 64});
    EXPECT_THAT(results.failures(given[i].kernel),
                Contains(AllOf(HasSubstr(given[i].failed_case), HasSubstr("and should be"))));
    EXPECT_THAT(results.checks, Each(testing::Field(&Check::kernel, given[i].kernel)));
  }
}

TEST_P(Exercises, AreNumberedAlikeInTheKernelsAndTheText) {
  const std::string gaps = kernels_with_gaps(lesson);
  std::size_t in_text = 0;
  for (int number = 0; const Exercise& exercise : lesson.exercises) {
    const std::size_t gap = gaps.find(fmt::format("// Exercise {}: ", ++number));
    ASSERT_NE(gap, std::string::npos);
    EXPECT_EQ(gaps.rfind("kernel void", gap),
              gaps.find(fmt::format("kernel void {}(", exercise.kernel)));
    in_text = lesson.page_text().find(fmt::format("@exercise {}\n", exercise.kernel), in_text);
    EXPECT_NE(in_text, std::string::npos) << exercise.kernel;
  }
  EXPECT_EQ(gaps.find(fmt::format("// Exercise {}", lesson.exercises.size() + 1)),
            std::string::npos);
  EXPECT_THAT(gaps, Not(HasSubstr("End of the answer")));
  EXPECT_TRUE(is_assignment(gaps));
  EXPECT_FALSE(is_assignment(model_kernels(lesson)));
}

// Each kernel takes a while to compile, so usually only the first gap is tried.
TEST_P(Exercises, CompileAndFailWhileTheGapsAreEmpty) {
  const bool is_exhaustive = std::getenv("TEXEL_EXHAUSTIVE") != nullptr;
  for (const Exercise& exercise :
       std::span(lesson.exercises).first(is_exhaustive ? lesson.exercises.size() : 1)) {
    const Results results =
        run_exercise(exercise, {find_device(), "mine.cl", kernels_with_gaps(lesson), 64});
    EXPECT_THAT(results.failures(exercise.kernel), Contains(HasSubstr("and should be")));
  }
}

INSTANTIATE_TEST_SUITE_P(Lessons, Exercises, testing::Range<std::size_t>(0, lessons().size()));

} // namespace
} // namespace texel::learn
