#include "compute/opencl.hpp"
#include "compute/selection.hpp"
#include "core/pocl_cache.hpp"
#include "core/text.hpp"
#include "platform/affinity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

namespace texel {
namespace {

std::atomic<int> process_with_drivers = 0;

/// Listed once: some drivers are not safe to start from two threads.
const std::vector<cl::Device>& device_handles() {
  check_not_forked();
  process_with_drivers = process_number();
  // Never destroyed, since a driver may be unloaded before our destructors run.
  static const auto* const handles = [] {
    auto* found = new std::vector<cl::Device>;
    cl_uint count = 0;
    std::vector<cl::Platform> platforms;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) {
      cl::Platform::get(&platforms);
    }
    for (const cl::Platform& platform : platforms) {
      // A platform with no device, or a broken one, must not hide the others.
      if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) {
        continue;
      }
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      std::ranges::copy_if(devices, std::back_inserter(*found), [](const cl::Device& device) {
        return device.getInfo<CL_DEVICE_AVAILABLE>() &&
               device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() &&
               device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() >= "OpenCL C 1.2";
      });
    }
    return found;
  }();
  return *handles;
}

int as_side(std::size_t size) {
  return static_cast<int>(std::min<std::size_t>(size, largest_side));
}

/// The full profile promises all of these, and the embedded profile none.
std::string features_missing_from(const cl::Device& handle) {
  if (handle.getInfo<CL_DEVICE_PROFILE>() != "EMBEDDED_PROFILE") {
    return "";
  }
  const cl_device_fp_config floats = handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  std::vector<std::string> missing;
  if (handle.getInfo<CL_DEVICE_EXTENSIONS>().find("cles_khr_int64") == std::string::npos) {
    missing.emplace_back("64-bit integers");
  }
  if ((floats & CL_FP_ROUND_TO_NEAREST) == 0) {
    missing.emplace_back("rounding to nearest");
  }
  if ((floats & CL_FP_INF_NAN) == 0) {
    missing.emplace_back("infinite and NaN floats");
  }
  return fmt::format("{}", fmt::join(missing, ", "));
}

void check_usable(const Device& device) {
  if (!device.lacks.empty()) {
    throw NoDeviceError(fmt::format("{} has only OpenCL's embedded profile, without {}. Choose "
                                    "another device, or install PoCL to use the CPU",
                                    device.name, device.lacks));
  }
}

Device describe_device(const cl::Device& handle, int index) {
  const auto sides = handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const cl_device_type type = handle.getInfo<CL_DEVICE_TYPE>();
  const std::string platform =
      cl::Platform(handle.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
  cl_bool unified = CL_FALSE;
  handle.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
  return {
      .index = index,
      .name = std::string(stripped(handle.getInfo<CL_DEVICE_NAME>())),
      .vendor = handle.getInfo<CL_DEVICE_VENDOR>(),
      .platform = platform,
      .version = handle.getInfo<CL_DEVICE_VERSION>(),
      .driver = handle.getInfo<CL_DRIVER_VERSION>(),
      .is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0,
      .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
      .shares_host_memory = unified != CL_FALSE,
      .compute_units = static_cast<int>(handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
      .largest_work_group = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .largest_work_group_sides = {as_side(sides.at(0)), as_side(sides.at(1))},
      .local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .global_memory_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .largest_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .timer_resolution_ns = handle.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>(),
      .has_images = handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE,
      .largest_image = {as_side(handle.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>()),
                        as_side(handle.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>())},
      .lacks = features_missing_from(handle),
#ifdef __x86_64__
      // Intel's runtime compiles through SPIR, which cannot name these instructions.
      .has_avx2 = (type & CL_DEVICE_TYPE_CPU) != 0 && platform != "Intel(R) OpenCL" &&
                  __builtin_cpu_supports("avx2"),
#endif
  };
}

bool matches(const Device& device, const std::string& selector) {
  if (selector == "cpu" || selector == "gpu") {
    return selector == "cpu" ? device.is_cpu : device.is_gpu;
  }
  if (const auto number = parse_number(selector); number && selector.size() <= 2) {
    return *number == device.index; // A longer number is part of a name, as in "4090".
  }
  return selector == "auto" ||
         lower_case(device.name + " " + device.platform).find(selector) != std::string::npos;
}

/// Of those that lack nothing: a GPU with memory of its own, then any GPU, then the most compute
/// units.
auto rank_of(const Device& device) {
  const bool is_real_gpu = device.is_gpu && !device.is_cpu;
  return std::tuple(device.lacks.empty(), is_real_gpu, is_real_gpu && !device.shares_host_memory,
                    device.compute_units);
}

std::string name_in(const std::map<cl_uint, const char*>& names, cl_uint value) {
  const auto found = names.find(value);
  return found != names.end() ? found->second : fmt::format("{:#x}", value);
}

} // namespace

bool is_forked_from_drivers() {
  return process_with_drivers != 0 && process_with_drivers != process_number();
}

void check_not_forked() {
  if (is_forked_from_drivers()) {
    throw NoDeviceError("this process was forked after OpenCL had started, which OpenCL does not "
                        "survive. Fork before texel first runs, or start workers afresh: in "
                        "Python, with the 'spawn' or 'forkserver' start method");
  }
}

bool is_out_of_memory(const cl::Error& error) {
  return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
         error.err() == CL_OUT_OF_RESOURCES;
}

void throw_translated(const cl::Error& error) {
  throw Error(fmt::format("the OpenCL device {} ({} returned {})",
                          is_out_of_memory(error) ? "ran out of memory or resources" : "failed",
                          error.what(), error.err()));
}

// Oclgrind has no locks: a buffer made on one thread moves the table that a kernel is reading on
// another, and all its contexts share their lists of commands.
std::unique_lock<std::recursive_mutex> take_turn(const Device& device) {
  static std::recursive_mutex mutex;
  return device.platform == "Oclgrind" ? std::unique_lock(mutex)
                                       : std::unique_lock<std::recursive_mutex>();
}

cl::Device handle_of(const Device& device) {
  if (device.index < 0 || device.index >= std::ssize(device_handles())) {
    throw NoDeviceError(fmt::format("there is no OpenCL device {}", device.index));
  }
  check_usable(device);
  return device_handles()[device.index];
}

bool is_pocl(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
}

void prepare_to_compile(const cl::Device& device) {
  if (is_pocl(device)) {
    static std::once_flag once;
    std::call_once(once, [] { repair_pocl_cache(); });
  }
}

std::vector<Device> list_devices() {
  return translating_errors([] {
    std::vector<Device> devices;
    for (const cl::Device& handle : device_handles()) {
      devices.push_back(describe_device(handle, static_cast<int>(devices.size())));
    }
    return devices;
  });
}

std::string selector_in_force(const std::string& selector) {
  const char* from_environment = std::getenv("TEXEL_DEVICE");
  const std::string wanted = lower_case(
      stripped(selector.empty() && from_environment != nullptr ? from_environment : selector));
  return wanted.empty() ? "auto" : wanted;
}

Device best_device(const std::vector<Device>& devices, const std::string& wanted) {
  if (devices.empty()) {
    throw NoDeviceError("no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to "
                        "use the CPU: sudo apt install pocl-opencl-icd");
  }
  const Device* best = nullptr;
  std::string choices;
  for (const Device& device : devices) {
    if (matches(device, wanted) && (best == nullptr || rank_of(device) > rank_of(*best))) {
      best = &device;
    }
    choices += fmt::format("{}{} ({})", choices.empty() ? "" : ", ", device.index, device.name);
  }
  if (best == nullptr) {
    throw NoDeviceError(fmt::format("no OpenCL device matches '{}'. Install its OpenCL driver, or "
                                    "choose with --device from: {}",
                                    wanted, choices));
  }
  check_usable(*best);
  return *best;
}

Device find_device(const std::string& selector) {
  return best_device(list_devices(), selector_in_force(selector));
}

std::vector<std::string> image_formats(const Device& device) {
#define TEXEL_NAMED(name)                                                                          \
  {                                                                                                \
    CL_##name, #name                                                                               \
  }
  static const std::map<cl_uint, const char*> names = {TEXEL_NAMED(R),
                                                       TEXEL_NAMED(A),
                                                       TEXEL_NAMED(RG),
                                                       TEXEL_NAMED(RA),
                                                       TEXEL_NAMED(RGB),
                                                       TEXEL_NAMED(RGBA),
                                                       TEXEL_NAMED(BGRA),
                                                       TEXEL_NAMED(ARGB),
                                                       TEXEL_NAMED(INTENSITY),
                                                       TEXEL_NAMED(LUMINANCE),
                                                       TEXEL_NAMED(DEPTH),
                                                       TEXEL_NAMED(SNORM_INT8),
                                                       TEXEL_NAMED(SNORM_INT16),
                                                       TEXEL_NAMED(UNORM_INT8),
                                                       TEXEL_NAMED(UNORM_INT16),
                                                       TEXEL_NAMED(UNORM_SHORT_565),
                                                       TEXEL_NAMED(UNORM_SHORT_555),
                                                       TEXEL_NAMED(UNORM_INT_101010),
                                                       TEXEL_NAMED(SIGNED_INT8),
                                                       TEXEL_NAMED(SIGNED_INT16),
                                                       TEXEL_NAMED(SIGNED_INT32),
                                                       TEXEL_NAMED(UNSIGNED_INT8),
                                                       TEXEL_NAMED(UNSIGNED_INT16),
                                                       TEXEL_NAMED(UNSIGNED_INT32),
                                                       TEXEL_NAMED(HALF_FLOAT),
                                                       TEXEL_NAMED(FLOAT)};
#undef TEXEL_NAMED
  return translating_errors([&device] {
    std::vector<cl::ImageFormat> formats;
    if (device.has_images && device.lacks.empty()) {
      cl::Context(handle_of(device))
          .getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &formats);
    }
    std::vector<std::string> described(formats.size());
    std::ranges::transform(formats, described.begin(), [](const cl::ImageFormat& format) {
      return name_in(names, format.image_channel_order) + " " +
             name_in(names, format.image_channel_data_type);
    });
    return described;
  });
}

} // namespace texel
