#include "batch/job_list.hpp"
#include "scratch_folder.hpp"

#include <sys/stat.h>

namespace texel::test {
namespace {

namespace fs = std::filesystem;
using testing::UnorderedElementsAre;

class Planning : public InScratchFolder {
protected:
  /// Each is a 4x2 grey image, whatever its name says.
  static void make(std::initializer_list<const char*> paths) {
    for (const char* path : paths) {
      write_file(path, "P5 4 2 255\n01234567");
    }
  }

  batch::JobList list(std::vector<std::string> inputs, std::string output) {
    request.inputs = std::move(inputs);
    request.destination.path = std::move(output);
    return list_jobs(request);
  }

  /// "input>output" for each output, and "input!" for each input that cannot be done.
  std::vector<std::string> mapping(std::vector<std::string> inputs, std::string output) {
    std::vector<std::string> lines;
    for (const batch::Job& job : list(std::move(inputs), std::move(output)).jobs) {
      for (const batch::Output& planned : job.outputs) {
        lines.push_back(job.input + ">" + planned.path);
      }
      if (!job.error.empty()) {
        lines.push_back(job.input + "!");
      }
    }
    return lines;
  }

  batch::Request request;
};

TEST_F(Planning, MirrorsFoldersAndKeepsNamedFilesFlat) {
  make({"in/a.png", "in/sub/X.JPG", "else/b.jpeg"});
  EXPECT_THAT(mapping({"in/", "else/b.jpeg"}, "out"),
              UnorderedElementsAre("in/a.png>out/a.png", "in/sub/X.JPG>out/sub/X.JPG",
                                   "else/b.jpeg>out/b.jpeg"));
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(Planning, CountsWhatIsNotAnImageAndFindsImagesByContent) {
  make({"in/scan.2024", "in/.texel-0123.part"});
  write_file("in/raw.NEF", {"MM\0*", 4});
  write_file("in/notes.txt", "text");
  write_file("in/._a.jpg", "attributes");
  ASSERT_EQ(mkfifo("in/pipe.png", 0600), 0);
  EXPECT_THAT(mapping({"in"}, "out"), UnorderedElementsAre("in/scan.2024>out/scan.2024.pgm"));
  const batch::PassedOver passed_over = list({"in"}, "out").passed_over;
  EXPECT_EQ(passed_over.not_images, 4U);
  ASSERT_EQ(passed_over.unread_images.size(), 1U);
  EXPECT_EQ(passed_over.unread_images[0].path, "in/raw.NEF");
}

TEST_F(Planning, OutputIsAFileOnlyForOneInputFile) {
  make({"in/a.png", "in/b.png"});
  EXPECT_THAT(mapping({"in/a.png"}, "x.JPG"), UnorderedElementsAre("in/a.png>x.JPG"));
  EXPECT_EQ(list({"in/a.png"}, "x.JPG").jobs.at(0).outputs.at(0).format, FileFormat::jpeg);
  EXPECT_THAT(mapping({"in/a.png"}, "v1.2"), UnorderedElementsAre("in/a.png>v1.2/a.png"));
  EXPECT_THAT(mapping({"in"}, "x.jpg"),
              UnorderedElementsAre("in/a.png>x.jpg/a.png", "in/b.png>x.jpg/b.png"));
  EXPECT_THROW(list({"in"}, "-"), UsageError);
  EXPECT_THROW(list({"in"}, "in/a.png"), UsageError);
  EXPECT_THROW(list({"in"}, ""), UsageError);
}

TEST_F(Planning, FormatGivesTheExtensionAndMustAgreeWithTheName) {
  make({"a.png"});
  request.destination.format = "TIFF";
  EXPECT_THAT(mapping({"a.png"}, "out"), UnorderedElementsAre("a.png>out/a.tiff"));
  request.destination.format = "jpeg";
  EXPECT_THAT(mapping({"a.png"}, "out"), UnorderedElementsAre("a.png>out/a.jpg"));
  EXPECT_THAT([&] { list({"a.png"}, "b.png"); }, throws_naming<UsageError>("--format", "b.png"));
}

TEST_F(Planning, NamesHoldTheSizeOfTheResult) {
  make({"a.png"});
  request.destination.name.emplace("{width}/{stem}-{height}.{ext}");
  request.recipe.pipelines = {Pipeline().resize("2"), Pipeline().resize("8")};
  EXPECT_THAT(mapping({"a.png"}, "out"),
              UnorderedElementsAre("a.png>out/2/a-1.png", "a.png>out/8/a-4.png"));
  request.destination.name.emplace("{stem}.{ext}");
  EXPECT_THAT([&] { list({"a.png"}, "out"); }, throws_naming<UsageError>("{width}"));
}

TEST_F(Planning, DoesNotReadAnOutputFolderInsideAnInput) {
  make({"in/a.png", "in/small/a.png"});
  fs::create_directory_symlink("in/small", "link");
  EXPECT_THAT(mapping({"in"}, "link"), UnorderedElementsAre("in/a.png>link/a.png"));
}

TEST_F(Planning, LoopsAndMissingFilesFailAlone) {
  make({"in/sub/a.png"});
  fs::create_directory_symlink("..", "in/sub/up");
  fs::create_symlink("self", "in/self");
  fs::create_symlink("gone", "in/dangling.png");
  EXPECT_THAT(mapping({"in", "missing.png"}, "out"),
              UnorderedElementsAre("in/sub/a.png>out/sub/a.png", "in/sub/up!", "in/self!",
                                   "in/dangling.png!", "missing.png!"));
}

TEST_F(Planning, FindsACollisionThroughALinkedFolder) {
  make({"in/a/x.png", "in/b/x.png"});
  fs::create_directories("out/a");
  fs::create_directory_symlink("a", "out/b");
  EXPECT_THAT([&] { list({"in"}, "out"); }, throws_naming<UsageError>("in/a/x.png", "in/b/x.png"));
}

TEST_F(Planning, NeverReplacesAnotherInputEvenInPlace) {
  make({"in/x.png", "in/x-2.png"});
  request.destination.name.emplace("{stem}-2.{ext}");
  request.destination.in_place = true;
  EXPECT_THAT([&] { list({"in"}, ""); }, throws_naming<UsageError>("in/x.png", "in/x-2.png"));
}

TEST_F(Planning, InPlaceTakesAFileOnceAndInItsRealFormat) {
  make({"in/a.jpg"});
  fs::create_symlink("a.jpg", "in/link.jpg");
  request.destination.in_place = true;
  const batch::JobList planned = list({"in", "./in/a.jpg"}, "");
  ASSERT_EQ(planned.jobs.size(), 1U);
  EXPECT_EQ(planned.jobs[0].replaced_output, 0);
  EXPECT_EQ(planned.jobs[0].outputs.at(0).format, FileFormat::pgm);
  request.destination.existing = batch::Existing::skip;
  EXPECT_THAT([&] { list({"in"}, ""); }, throws_naming<UsageError>("--skip-existing"));
}

TEST_F(Planning, PutsTheLargestFileFirst) {
  write_file("in/a.png", "1");
  write_file("in/b.png", "123");
  EXPECT_EQ(list({"in"}, "out").jobs.at(0).input, "in/b.png");
}

} // namespace
} // namespace texel::test
