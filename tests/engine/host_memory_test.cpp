// How pixels reach a device: in place, from pinned memory, or through staging.

#include "compute/borrowing.hpp"
#include "engine/driver_spy.hpp"

#include <future>

namespace texel::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

std::size_t bytes_moved(const Profile& profile, Stage stage) {
  std::size_t bytes = 0;
  for (const Command& command : profile.commands) {
    bytes += command.stage == stage ? command.bytes : 0;
  }
  return bytes;
}

/// Quicker than `noise`, with no two rows alike.
Image counting(Shape shape) {
  Image image(shape);
  std::ranges::generate(std::span(image.view().data, shape.bytes()),
                        [n = 0U]() mutable { return std::byte(++n * 2654435761U >> 24); });
  return image;
}

TEST(Borrowing, OutsideStripsItNeedsAlignedPixels) {
  const Device cpu{.is_cpu = true, .shares_host_memory = true, .largest_allocation_bytes = 1000};
  alignas(16) const std::array<std::byte, 256> memory{};
  const auto borrowed = [&](int offset, int channels, int stride, Usage usage) {
    const View view{&memory.at(offset), {{3, 2}, {channels}}, stride};
    return bytes_to_borrow(view, storage_of(Layout::buffer, {channels}), usage, cpu).value_or(0);
  };
  const Usage in_tiles{.only_in_strips = false};
  EXPECT_EQ(borrowed(1, 4, 13, {}), 25U);
  EXPECT_EQ(borrowed(4, 4, 16, in_tiles), 28U);
  EXPECT_EQ(borrowed(2, 4, 16, in_tiles), 0U);
  EXPECT_EQ(borrowed(0, 4, 14, in_tiles), 0U);
  EXPECT_EQ(borrowed(1, 3, 23, in_tiles), 32U);
}

TEST(Borrowing, AnIntegratedGpuUsesImagesInPlaceAndCopiesTheRest) {
  const Engine integrated(as_gpu(true));
  const Image source = noise({37, 23}, {1});
  const Image expected = run("--invert", source);
  for (const int first : {0, 16}) {
    const View rows = source.view().rows(first, 7);
    Profile profile;
    const Image result = integrated.run(Pipeline().invert(), rows, {.profile = &profile});
    EXPECT_TRUE(identical(result.view(), expected.view().rows(first, 7)));
    EXPECT_EQ(bytes_moved(profile, Stage::upload), first == 0 ? 0 : rows.shape.bytes());
    EXPECT_EQ(bytes_moved(profile, Stage::download), 0U);
  }
  const DriverSpy spy;
  integrated.run(Pipeline().invert(), source.view());
  EXPECT_EQ(spy.maps, 1);
}

TEST(Borrowing, NoTwoBuffersOverlap) {
  const Engine integrated(as_gpu(true));
  const Image source = noise({4096, 3}, {1});
  const cl::Context elsewhere(handle_of(integrated.device()));
  const DriverSpy spy;
  EXPECT_GT(integrated.difference(source.view().rows(0, 2), source.view().rows(1, 2)).largest_error,
            0);
  EXPECT_EQ(integrated.difference(source.view(), source.view()).largest_error, 0);

  const auto another_jobs = borrow_memory(elsewhere, source.view().row(2), 4096, false);
  EXPECT_EQ(borrow_memory(elsewhere, source.view().row(2), 4096, false), another_jobs);
  EXPECT_EQ(borrow_memory(elsewhere, source.view().row(2), 4096, true), nullptr);
  EXPECT_TRUE(identical(integrated.run(Pipeline().invert(), source.view()).view(),
                        run("--invert", source).view()));
  EXPECT_FALSE(spy.saw_overlapping_buffers);
}

TEST(PinnedMemory, IsTransferredAsItIsReusedAndOutlivesItsEngine) {
  const Image ordinary = counting({{512, 256}, {1}});
  const Image expected = run("--invert", ordinary);
  Image result;
  {
    const Engine gpu(as_gpu(false));
    DriverSpy spy;
    Image source = gpu.allocate(ordinary.shape());
    copy_pixels(ordinary.view(), source.view());
    for (int again = 0; again < 3; ++again) {
      result = {};
      spy.transferred.clear();
      result = gpu.run(Pipeline().invert(), source.view().rows(1, 255));
      EXPECT_THAT(spy.transferred, ElementsAre(source.view().row(1), result.view().data));
    }
    EXPECT_EQ(spy.pinnings, 2);
    gpu.run(Pipeline().invert(), ordinary.view());
    EXPECT_THAT(spy.transferred, Not(Contains(ordinary.view().data)));
    EXPECT_THROW(gpu.allocate({{-1, 1 << 20}, {}}), Error);
  }
  EXPECT_TRUE(identical(result.view(), expected.view().rows(1, 255)));
}

TEST(PinnedMemory, PastItsLimitOrRefusedItIsOrdinary) {
  const Image source = counting({{512, 256}, {1}});
  const Image expected = run("--invert", source);
  const View upside_down{source.view().row(255), source.shape(), -512};
  for (const bool refuses : {false, true}) {
    const Engine gpu(as_gpu(false, 8 << 20));
    DriverSpy spy;
    spy.refuses_to_pin = refuses;
    std::array<Image, 12> results;
    for (std::size_t i = 0; i < results.size(); ++i) {
      results.at(i) = gpu.run(Pipeline().invert(), i % 2 == 0 ? source.view() : upside_down);
    }
    EXPECT_LE(spy.most_pinned_bytes, 1U << 20);
    EXPECT_TRUE(identical(results[10].view(), expected.view()));
    EXPECT_TRUE(identical(results[11].view().rows(0, 1), expected.view().rows(255, 1)));
  }
}

TEST(PinnedMemory, HoldsTheBandsOfAStream) {
  const DriverSpy spy;
  std::vector<const void*> bands;
  const auto note = [&bands](View rows) { bands.push_back(rows.data); };
  Engine(as_gpu(false)).stream(Pipeline().invert(), {{512, 256}, {1}}, note, note);
  EXPECT_EQ(spy.transferred, bands);
}

TEST(Staging, LargeImagesMoveInChunksForAnyNumberOfCallers) {
  const Engine gpu(as_gpu(false));
  const Image wider = counting({{1031, 811}, {4}});
  const View source = wider.view().region({1, 1, 1027, 809});
  const auto copy_through = [&](Layout layout) {
    Image result(source.shape);
    Profile profile;
    gpu.run(Pipeline(), source, result.view(), {{layout}, &profile});
    EXPECT_TRUE(identical(result.view(), source));
    EXPECT_EQ(bytes_moved(profile, Stage::upload), source.shape.bytes());
    EXPECT_EQ(bytes_moved(profile, Stage::download), source.shape.bytes());
    EXPECT_EQ(std::ranges::count(profile.commands, Stage::upload, &Command::stage), 3);
  };
  std::vector<std::future<void>> threads(4);
  for (std::size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::async(std::launch::async, copy_through,
                            i == 0 && gpu.device().has_images ? Layout::image : Layout::buffer);
  }
  for (auto& thread : threads) {
    thread.get();
  }
}

// ctest runs this under Oclgrind, which is not safe for threads.
TEST(SmallCasesOnThreads, MayShareAnEngine) {
  const Image source = noise({16, 8}, {1});
  const Image expected = run("--invert", source);
  std::vector<std::future<void>> threads(4);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (int rows = 1; rows <= 40; ++rows) {
        const Rect part{0, 0, 1 + rows % 16, 1 + rows % 7};
        EXPECT_TRUE(identical(engine().run(Pipeline().invert(), source.view().region(part)).view(),
                              expected.view().region(part)));
      }
    });
  }
  for (auto& thread : threads) {
    thread.get();
  }
}

} // namespace
} // namespace texel::test
