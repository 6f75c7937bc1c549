// `compare --program`, on kernels in the styles that books teach.

#include "compare/formats.hpp"
#include "compare/saved_runs.hpp"
#include "compare/support.hpp"
#include "core/text.hpp"

namespace texel::test {
namespace {

class Program : public WithInputAndCache {
protected:
  /// Each work-group size would be compiled anew, which PoCL can be told not to do.
  static Outcome compare_on(const std::string& text, const std::string& words) {
    write_file("my.cl", text);
    return shell("POCL_WORK_GROUP_SPECIALIZATION=0 texel compare in.png --program my.cl "
                 "--repeats 1 --json r.json " +
                 words);
  }

  /// The rows by their labels.
  static std::map<std::string, nlohmann::json> rows() {
    const nlohmann::json json = json_in("r.json");
    std::map<std::string, nlohmann::json> found;
    for (const nlohmann::json& row : json["rows"]) {
      found[row["label"]] = row;
    }
    return found;
  }
};

// Each darkens the pixel to its right, so a wrong type, size or pitch shows. None has a guard.
constexpr const char* styles = R"(
  #define HERE (int2)(get_global_id(0), get_global_id(1))
  typedef uchar4 pixel_t;
  int next(int x, int width) { return min(x + 1, width - 1); }

  __kernel void z_first(__read_only image2d_t in, __write_only image2d_t out, sampler_t nearest,
                        float4 gain) {
    write_imagef(out, HERE, read_imagef(in, nearest, HERE + (int2)(1, 0)) * gain);
  }
  kernel void levels(read_only image2d_t in, write_only image2d_t out, int imageWidth) {
    write_imageui(out, HERE, read_imageui(in, (int2)(next(HERE.x, imageWidth), HERE.y)) / 2);
  }
  __kernel void flat(__global pixel_t* in, __global pixel_t* out, const unsigned int w) {
    const int i = get_global_id(0); // Not get_global_id(1).
    out[i] = in[i - i % w + next(i % w, w)] / (uchar)2;
  }
  __kernel void floats(__global float4* dst, __global const float4* src, __constant float* weights,
                       int2 size, int pitch) {
    dst[HERE.y * pitch + HERE.x] = weights[1] * src[HERE.y * pitch + next(HERE.x, size.x)];
  })";

TEST_F(Program, BindsEachStyleWithNoScriptAndFindsThatTheyAgree) {
  const Outcome outcome = compare_on("\xef\xbb\xbf" + replaced(styles, "\n", "\r\n"),
                                     "--arg gain=0.5f --arg weights=0,1/2 --csv r.csv");
  ASSERT_THAT(outcome, succeeds());
  auto found = rows();
  ASSERT_EQ(found.size(), 4U);
  for (const auto& [label, row] : found) {
    EXPECT_EQ(row["kernel"], label);
    EXPECT_EQ(row["width"], 70);
    EXPECT_GT(row["kernel_ms"], 0);
    EXPECT_THAT(row["reference"].get<std::string>(), HasSubstr("z_first"));
  }
  EXPECT_EQ(found["levels"]["memory"], "8-bit RGBA integer image");
  EXPECT_EQ(found["flat"]["layout"], "buffer-rgba");
  EXPECT_NEAR(found["floats"]["max_error"], 0.5, 0.01);
  EXPECT_THAT(outcome.out, HasSubstr("Your fastest kernel of each kind, on the same bytes"));
  EXPECT_THAT(file_text("r.csv"), HasSubstr(",floats,my.cl,"));

  EXPECT_EQ(compare_on(styles, "--arg gain=0.5 --arg weights=0,0.51").status, 1);
  EXPECT_EQ(rows()["floats"]["correct"], false);
  EXPECT_THAT(compare_on(styles, "--arg gain=0.5 --arg weights=0,0.51 --tolerance 4"), succeeds());
  EXPECT_THAT(compare_on(styles, ""),
              exits(2, "kernel z_first: it needs --arg gain=", "--arg weights="));
  EXPECT_THAT(compare_on(styles, "--arg gain=1,2 --arg weights=1"),
              exits(2, "--arg gain", "float4"));
  EXPECT_THAT(compare_on(styles, "--arg gain=1 --arg weights=1 --arg gian=1"),
              exits(2, "--arg gian"));
}

TEST_F(Program, SweepsDefinesAndCutsTheImageToTheirWorkGroups) {
  write_file("side.h", "#define SIDE 3 /* The command line\n overrides this. */\n");
  const Outcome outcome = compare_on(R"(
    #include "side.h"
    __kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
    void tiled(__global const float* in, __global float* out, __local float* tile, int width) {
      const int at = get_global_id(1) * width + get_global_id(0);
      const int place = get_local_id(1) * SIDE + get_local_id(0);
      tile[place] = in[at];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[at] = tile[place] * GAIN;
    })",
                                     "-D SIDE=4,8 -DGAIN=1,0.5f --arg tile=256 --report r.html");
  ASSERT_THAT(outcome, succeeds());
  auto found = rows();
  ASSERT_EQ(found.size(), 4U);
  const nlohmann::json& row = found["tiled SIDE=8 GAIN=0.5f"];
  EXPECT_EQ(row["operation"], "GAIN=0.5f"); // Another picture, so another table.
  EXPECT_EQ(row["work_group"], "8x8");
  EXPECT_EQ(row["defines"]["SIDE"], "8");
  EXPECT_EQ(row["width"], 64);
  EXPECT_EQ(row["height"], 48);
  EXPECT_THAT(file_text("r.html"),
              AllOf(HasSubstr("cut from 70x50 to 64x48"), HasSubstr("The fastest -D values"),
                    HasSubstr("against source size")));
  const compare::Comparison reopened{"", "", {compare::load_runs("r.json").at(0).results}};
  EXPECT_EQ(nlohmann::json::parse(to_json(reopened))["sweeps"].size(),
            json_in("r.json")["sweeps"].size());
  EXPECT_THAT(shell("texel compare r.json").out, HasSubstr("tiled SIDE=4 GAIN=1"));
  EXPECT_THAT(shell("texel compare --program my.cl --json side.h"), exits(2, "would replace"));
}

TEST_F(Program, NamesAKernelThatCrashesOrDiffersAndRanksTheRest) {
  if (!find_device().is_cpu || find_device().platform == "rusticl") {
    GTEST_SKIP() << "Only a CPU's driver runs a kernel in memory that can be fenced.";
  }
  const Outcome outcome = compare_on(R"(
    #define AT (get_global_id(1) * w + get_global_id(0))
    __kernel void wild(__global const uchar* in, __global uchar* out, int w) { out[AT] = in[AT - w]; }
    __kernel void right(__global const uchar* in, __global uchar* out, int w) { out[AT] = in[AT]; }
    __kernel void idle(__global const uchar* in, __global uchar* out) {}
    __kernel void inner(__global const uchar* in, __global uchar* out, int w) {
      if (get_global_id(0) > 1) { out[AT] = in[AT]; }
    }
    __kernel void corner(__global const uchar* in, __global uchar* out) { out[0] = 0; })",
                                     "-q --work-groups 10x5");
  EXPECT_THAT(outcome, exits(1, "kernel wild: it crashed", "Oclgrind", "kernel idle: it wrote no"));
  auto found = rows();
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("corner left most"), Not(HasSubstr("inner left most"))));
  EXPECT_EQ(found["right"]["rank"], 1);
  EXPECT_EQ(found["inner"]["rank"], nullptr);
  EXPECT_THAT(found["inner"]["disagreement"].get<std::string>(),
              AllOf(HasSubstr("differs from right"), HasSubstr("within 2 of the edge")));
}

TEST_F(Program, GivesAScalingKernelTheSizesOfBothImages) {
  const Outcome outcome = compare_on(R"(
    __kernel void image(__read_only image2d_t in, __write_only image2d_t out) {
      const int2 at = {get_global_id(0), get_global_id(1)};
      write_imagef(out, at, read_imagef(in, at / 2));
    }
    __kernel void words(__global const uint* in, __global uint* out, int src_w, int dstWidth) {
      const int x = get_global_id(0), y = get_global_id(1);
      out[y * dstWidth + x] = in[y / 2 * src_w + x * src_w / dstWidth];
    })",
                                     "--resize 200% -D SIDE=4 --work-groups SIDEx2");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_EQ(rows()["words"]["result_width"], 140);
  EXPECT_EQ(rows()["words"]["work_group"], "4x2");
}

TEST_F(Program, RefusesWhatItCannotRunAndSaysWhy) {
  EXPECT_THAT(compare_on("\n\n__kernel void k(__global int* a) { nothing; }", "-D nothing=none"),
              exits(2, "my.cl:3:", "none"));
  EXPECT_THAT(compare_on("int k() { return 0; }", ""), exits(2, "no __kernel"));
  for (const auto& [words, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"-D TYPO=1,2", "-D TYPO"},
           {"--arg gain", "NAME=VALUE"},
           {"--blur 1", "only operation"},
           {"--layout image", "run as they are written"},
           {"--program missing.cl", "missing.cl"},
           {"--program in.png", "UTF-8 text"},
           {"--sizes 9000000x9000000", "smaller --sizes"},
           {"--report my.cl", "would replace"}}) {
    EXPECT_THAT(compare_on(styles, words), exits(2, message)) << words;
  }
  EXPECT_THAT(files_below("."), ElementsAre("in.png", "my.cl"));
}

} // namespace
} // namespace texel::test
