// The cv::Mat bridge, and OpenCV as a second opinion where its definitions are ours.

#include "engine/support.hpp"

#include <texel/opencv.hpp>

#include <opencv2/imgproc.hpp>

namespace texel::test {
namespace {

cv::Mat random_mat(int type) {
  cv::Mat image(61, 83, type);
  cv::RNG(5).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

cv::Mat applied(std::string_view text, const cv::Mat& source) {
  cv::Mat result;
  apply(engine(), Pipeline::parse(text), source, result);
  return result;
}

double gap(const cv::Mat& first, const cv::Mat& second) {
  return cv::norm(first, second, cv::NORM_INF);
}

TEST(OpenCv, AgreesWithUs) {
  const cv::Mat source = random_mat(CV_8UC3);
  constexpr int clamp = cv::BORDER_REPLICATE;
  cv::Mat floats;
  cv::Mat theirs;
  source.convertTo(floats, CV_32F);
  cv::GaussianBlur(floats, floats, {13, 13}, 2, 2, cv::BORDER_REFLECT);
  floats.convertTo(theirs, CV_8U);
  EXPECT_LE(gap(applied("--blur 2 --edge mirror", source), theirs), 1);
  cv::resize(source, theirs, {166, 122}, 0, 0, cv::INTER_LINEAR);
  EXPECT_LE(gap(applied("--resize 200% --filter bilinear", source), theirs), 1);
  cv::blur(source, theirs, {7, 7}, {-1, -1}, clamp);
  EXPECT_LE(gap(applied("--box 3", source), theirs), 1);
  cv::bilateralFilter(source, theirs, 7, 90, 2, clamp);
  EXPECT_LE(gap(applied("--bilateral 2,90", source), theirs), 1);
  cv::filter2D(source, theirs, -1, cv::Matx33f(-2, -1, 0, -1, 1, 1, 0, 1, 2), {-1, -1}, 0, clamp);
  EXPECT_EQ(gap(applied("--convolve emboss", source), theirs), 0);
  cv::medianBlur(source, theirs, 7);
  EXPECT_EQ(gap(applied("--median 3", source), theirs), 0);
  cv::rotate(source, theirs, cv::ROTATE_90_CLOCKWISE);
  EXPECT_EQ(gap(applied("--rotate 90", source), theirs), 0);

  cv::Mat luma;
  cv::cvtColor(source, luma, cv::COLOR_BGR2GRAY);
  EXPECT_LE(gap(applied("--gray", source), luma), 1);
  cv::equalizeHist(luma, theirs);
  EXPECT_LE(gap(applied("--equalize", luma), theirs), 1);
}

TEST(OpenCv, TheBackgroundIsStoredBlueFirst) {
  const cv::Mat padded = applied("--pad 200x61 --background red", random_mat(CV_8UC3));
  EXPECT_EQ(padded.at<cv::Vec3b>(0, 0), cv::Vec3b(0, 0, 255));
}

TEST(OpenCv, ARegionIsFilteredInPlaceAndTheRestIsKept) {
  const cv::Rect region(7, 5, 40, 30);
  cv::Mat image = random_mat(CV_8UC3);
  cv::Mat expected = image.clone();
  applied("--box 3", image(region).clone()).copyTo(expected(region));
  cv::Mat part = image(region);
  apply(engine(), Pipeline().box(3), part, part);
  EXPECT_EQ(gap(image, expected), 0);
}

TEST(OpenCv, TheSourceMayBeAResultOfAnotherSize) {
  cv::Mat image = random_mat(CV_8UC3);
  const cv::Mat expected = applied("--rotate 90", image);
  apply(engine(), Pipeline().rotate(90), image, image);
  EXPECT_EQ(gap(image, expected), 0);
}

TEST(OpenCv, AnErrorLeavesTheResultAlone) {
  cv::Mat result = random_mat(CV_8UC1);
  EXPECT_THROW(apply(engine(), Pipeline(), random_mat(CV_16SC1), result), Error);
  EXPECT_THROW(apply(engine(), Pipeline(), cv::Mat(), result), Error);
  EXPECT_THROW(apply(engine(), Pipeline(), random_mat(CV_8UC3), result,
                     {{Layout::planar, Sampling::sampler}}),
               Error);
  EXPECT_EQ(gap(result, random_mat(CV_8UC1)), 0);
}

TEST(OpenCv, AgreesOnOtsusLevelAndOnClahe) {
  for (const cv::Size size : {cv::Size(83, 61), {64, 61}, {80, 48}, {5, 3}}) {
    cv::Mat page(size, CV_8U);
    cv::RNG(size.area()).fill(page, cv::RNG::NORMAL, 90, 25);
    cv::Mat expected;
    cv::threshold(page, expected, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
    EXPECT_EQ(gap(applied("--threshold otsu", page), expected), 0) << size;
    for (const auto& [clip, tiles] : {std::pair{2.0, 8}, {0.0, 3}, {40.0, 1}}) {
      cv::createCLAHE(clip, {tiles, tiles})->apply(page, expected);
      EXPECT_LE(gap(applied(fmt::format("--clahe {},{}", clip, tiles), page), expected), 1)
          << size << " " << clip;
    }
  }
}

} // namespace
} // namespace texel::test
