#include "compute/borrowing.hpp"

#include "compute/memory.hpp"
#include "core/image_memory.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace texel {
namespace {

struct Extent {
  const std::byte* start;
  const std::byte* end;

  bool overlaps(const Extent& other) const {
    return std::less{}(start, other.end) && std::less{}(other.start, end);
  }
  bool operator==(const Extent&) const = default;
};

Extent extent_of(View view) {
  const std::byte* top = view.row(0);
  const std::byte* bottom = view.row(view.shape.size.height - 1);
  return {std::min(top, bottom), std::max(top, bottom) + view.shape.row_bytes()};
}

struct Loan {
  cl_context context;
  Extent extent;
  bool is_written;
  cl::Buffer buffer;
  int users = 0;
};

/// Those of every engine.
struct Loans {
  std::mutex mutex;
  std::list<Loan> open;
};

} // namespace

bool overlap(View first, View second) { return extent_of(first).overlaps(extent_of(second)); }

bool runs_forward(View view) {
  return view.stride >= static_cast<std::ptrdiff_t>(view.shape.row_bytes());
}

std::size_t spanned_bytes(View view) {
  return view.stride * (view.shape.size.height - 1) + view.shape.row_bytes();
}

std::optional<std::size_t> bytes_to_borrow(View view, Storage storage, Usage usage,
                                           const Device& device) {
  if (!device.shares_host_memory || storage.kind == Storage::Kind::image || !runs_forward(view)) {
    return std::nullopt;
  }
  const bool loads_whole_pixels = !usage.only_in_strips && storage.step() == 4;
  const std::size_t pitch_unit = loads_whole_pixels ? storage.pixel_size() : storage.sample_size();
  // With any other, a GPU's driver makes a copy of its own, in fresh memory.
  const std::size_t address_unit = device.is_cpu ? pitch_unit : page_bytes;
  const std::size_t size_unit = device.is_cpu ? 1 : cache_line_bytes;
  const std::size_t bytes = in_multiples(spanned_bytes(view), size_unit);
  const bool suits = reinterpret_cast<std::uintptr_t>(view.data) % address_unit == 0 &&
                     view.stride % pitch_unit == 0 && bytes <= device.largest_allocation_bytes &&
                     (bytes == spanned_bytes(view) || lies_in_an_image(view.data, bytes));
  return suits ? std::optional(bytes) : std::nullopt;
}

std::shared_ptr<const cl::Buffer> borrow_memory(const cl::Context& context, const std::byte* start,
                                                std::size_t bytes, bool is_written) {
  static Loans& loans = *new Loans; // Never destroyed, since a static object may run a submission.
  const Extent extent{start, start + bytes};
  std::unique_lock lock(loans.mutex);
  auto loan = std::ranges::find_if(loans.open,
                                   [&](const Loan& open) { return open.extent.overlaps(extent); });
  if (loan == loans.open.end()) {
    const cl_mem_flags access = is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl::Buffer buffer(clCreateBuffer(context(), access | CL_MEM_USE_HOST_PTR, bytes,
                                     const_cast<std::byte*>(start), nullptr));
    if (buffer() == nullptr) {
      return nullptr; // A GPU cannot reach every kind of memory.
    }
    loan = loans.open.insert(loan, {context(), extent, is_written, std::move(buffer)});
  } else if (is_written || loan->is_written || loan->extent != extent ||
             loan->context != context()) {
    return nullptr;
  }
  ++loan->users;
  lock.unlock();
  return {&loan->buffer, [loan](const cl::Buffer* /*buffer*/) {
            const std::lock_guard returning(loans.mutex);
            if (--loan->users == 0) {
              loans.open.erase(loan);
            }
          }};
}

// For PoCL's CPU devices, pocl_driver_alloc_mem_obj makes the host's pointer the device's. Running
// native kernels tells them from the CPUs that PoCL reaches through another driver or a network.
bool writes_in_place(const cl::Device& device) {
  return is_pocl(device) && (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 &&
         (device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) != 0;
}

} // namespace texel
